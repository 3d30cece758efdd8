package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.holding.RefCount;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One set under one rule, with what comes out of it written down as text. */
final class Bench implements Effects {
    static final WireList ABC =
            new WireList(List.of(new Wire(0, "a", false), new Wire(1, "b", false), new Wire(2, "c", true)));

    final Rule rule;
    final MemorySet set;
    final List<String> released = new ArrayList<>();
    ClosedSet last;

    private final List<String> events = new ArrayList<>();

    Bench(Rule rule, SetKey key) {
        this.rule = rule;
        this.set = new MemorySet(key);
    }

    static Limits limits(long timeout, long deadline, long rememberFor) {
        return new Limits(timeout, deadline, rememberFor, 4);
    }

    Entry entry(String source, Status status, String value) {

        Map<String, Object> error =
                status == Status.FAILED ? Map.of("error", value, "silent", value.startsWith("silent")) : null;
        return new Entry(source, status, value, new Entry.Details(error, null, null, null, null, null))
                .keep(value, Entry.NO_HEADERS, Map.of(), Map.of())
                .keepAlive(new RefCount(() -> released.add(value)));
    }

    /** Sends a value such as {@code b1} on the wire that its first letter names. */
    boolean wire(String value, long now) {
        String name = value.substring(0, 1);
        return add(Arrival.of(entry(name, Status.OK, value), ABC.named(name).id()), now);
    }

    boolean part(int index, int count, Status status, long now) {
        return add(Arrival.of(entry(null, status, status.label() + index), index, count, 0, null, null), now);
    }

    boolean add(Arrival arrival, long now) {
        return rule.accept(set, arrival, now, this);
    }

    /** What has come out since this was last asked. */
    String out() {
        String text = String.join("; ", events);
        events.clear();
        return text;
    }

    String outAt(long now) {
        rule.expire(set, now, this);
        return out();
    }

    static String textOf(ClosedSet closed) {
        return closed.entries().stream()
                .map(entry -> entry.index() + ":"
                        + (entry.hasValue() ? entry.value() : entry.status().label()))
                .collect(Collectors.joining(" ", "[", "]"));
    }

    @Override
    public void closed(ClosedSet closed) {
        last = closed;
        events.add(closed.completedBy().label() + " " + textOf(closed) + " size " + closed.size()
                + (closed.complete() ? "" : " incomplete"));
    }

    @Override
    public void discarded(SetKey key, Entry entry, DiscardReason reason) {
        events.add(reason.label() + " " + entry.value());
    }

    @Override
    public void wasReset(SetKey key) {
        events.add("emptied");
    }
}
