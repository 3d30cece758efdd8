package io.github.camelcollect.internal.message;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Snapshot;
import io.github.camelcollect.internal.engine.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@link HeaderRule} for a set, and the messages that it goes by.
 *
 * <p>The defaults keep one caller's data from another. The messages of one run or split all stem from one request, so
 * the last one's headers are that caller's own. Any other set may gather several callers, and gets only what they all
 * have. A reply goes back to the caller, who must not get a backend's status or cookies.
 *
 * @param stated the option {@code headers}, if it is set
 */
public record HeaderChoice(@Nullable HeaderRule stated, Default byShape) {
    /** What a shape says about the headers, where the option does not. */
    public enum Default {
        NOTHING,
        /** {@code combine=first}: those of the message that it picks. */
        PICKED,
        /** {@code combine=#bean}: those of the exchange that the strategy returns. */
        RETURNED
    }

    /** Whether a reply keeps the headers that its exchange had before the fan-out. */
    public boolean keepsCallers(ClosedSet set, List<Entry> items) {
        if (stated == null) {
            return byShape != Default.PICKED || items.isEmpty();
        }
        // An empty split has no other headers to give.
        return stated.kind() == Headers.CALLER || (set.size() == 0 && stated.kind() != Headers.NONE);
    }

    /** Sets the headers and properties, and the body that the result is written into. */
    void write(Exchange exchange, ClosedSet set, List<Entry> items, boolean reply, Converter converter) {
        boolean picks = stated == null && byShape == Default.PICKED && !items.isEmpty();
        HeaderRule rule = picks ? HeaderRule.FIRST : ruleFor(set, reply);
        List<Entry> good = picks ? items : goodMessages(set, items);
        boolean blends = rule.kind() == Headers.COMMON || rule.kind() == Headers.MERGED;
        rule.apply(blends && good != items ? withFailedItems(set, good, items) : good, exchange, converter);
        Entry picked = rule.pick(good);
        Entry base = picked == null ? HeaderRule.LAST.pick(good) : picked;
        if (base != null) {
            Snapshots.restoreBody(base.message(), exchange);
        }
    }

    private HeaderRule ruleFor(ClosedSet set, boolean reply) {
        if (stated != null) {
            return stated;
        }
        if (byShape == Default.RETURNED || reply) {
            return HeaderRule.NONE;
        }
        return forSets(set.key() instanceof RunKey);
    }

    /** The rule for the sets of a collector whose shape says nothing about the headers. */
    public HeaderRule forSets(boolean ofOneRun) {
        return stated != null ? stated : ofOneRun ? HeaderRule.LAST : HeaderRule.COMMON;
    }

    /** Whether the result is always written into the body of the last good message. */
    public boolean startsFromLast() {
        return stated == null ? byShape != Default.PICKED : stated.kind() != Headers.FIRST && stated.wire() == null;
    }

    /** The messages that were delivered, in the set's order; for want of any, those that failed, or a stand-in. */
    private static List<Entry> goodMessages(ClosedSet set, List<Entry> items) {
        if (items == set.entries() && !items.isEmpty() && set.remainder() == null) {
            return items;
        }
        List<Entry> good = having(Status.OK, set);
        Entry last = set.last();
        if (good.isEmpty() && (last == null || last.status() != Status.OK)) {
            good = having(Status.FAILED, set);
        }
        return good.isEmpty() && last != null ? List.of(last) : good;
    }

    private static List<Entry> having(Status status, ClosedSet set) {
        return set.entries().stream()
                .filter(entry -> entry.status() == status && !entry.message().equals(Snapshot.EMPTY))
                .toList();
    }

    /** A failure that is in the result may be another caller's too. */
    private static List<Entry> withFailedItems(ClosedSet set, List<Entry> good, List<Entry> items) {
        Set<Entry> shown = new HashSet<>(items);
        return Stream.concat(having(Status.FAILED, set).stream().filter(shown::contains), good.stream())
                .distinct()
                .toList();
    }
}
