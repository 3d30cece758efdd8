package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.rule.Verdict;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.Exchanges;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.result.SetWriter;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.ResultSettings;
import io.github.camelcollect.internal.options.StrategySettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.RuntimeCamelException;
import org.jspecify.annotations.Nullable;

/** A strategy in one context: it reads branches into entries, and writes a set onto the exchange that goes on. */
public final class Combiner {
    /** The two wires of {@code enrich} and {@code pollEnrich}. */
    static final List<String> ENRICHMENT = List.of("original", "resource");

    final Strategy strategy;
    final CamelContext context;
    final StrategySettings settings;
    final StrategyRegistry steps;
    final Warnings warnings = new Warnings("collect strategy");
    private final ResultSettings result;
    private final ReadOptions reading;
    private volatile @Nullable AggregateAdapter aggregates;

    Combiner(Strategy strategy, CamelContext context, StrategySettings settings) {
        this.strategy = strategy;
        this.context = context;
        this.settings = settings;
        steps = StrategyRegistry.of(context);
        result = settings.set().result();
        boolean joins = !settings.set().mode().isBatch();
        reading =
                new ReadOptions(result.copies(), result.parsesJson(), ReadOptions.Bodies.KEPT, joins, null, null, null);
        try {
            if (result.bean() != null) {
                // It stops with the context, as any number of routes may share this strategy.
                context.addService(result.bean(), true, true);
            }
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    static long now() {
        return System.currentTimeMillis() * 1000;
    }

    public AggregateAdapter aggregates() {
        if (aggregates == null) {
            aggregates = new AggregateAdapter(this);
        }
        return aggregates;
    }

    /** Wires with these names. Each one's id is its place in the list, counted from 1, where a null leaves a gap. */
    WireList roster(List<? extends @Nullable String> names) {
        List<Wire> wires = new ArrayList<>(names.size());
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name != null) {
                wires.add(new Wire(i + 1, name, settings.optional().contains(name)));
            }
        }
        return new WireList(wires);
    }

    /** The name that the option wires gives the branch at this place, if it gives one. */
    String nameAt(int index, String otherwise) {
        return index < settings.set().wires().size() ? settings.set().wires().get(index) : otherwise;
    }

    MessageView viewOf(Exchange exchange) {
        return new MessageView(exchange, reading);
    }

    /** What became of a branch. A value that is absent or does not fit makes it a failed one, as there is no sender left to refuse. */
    Entry read(Exchange branch, Sender sender, Exchange caller) {
        EntryReader reader = result.reader();
        String name = sender.name();
        boolean failed = Failures.hasFailed(branch);
        if (failed || (Failures.wasRejectedByBreaker(branch) && !Failures.wasRejectedByBreaker(caller))) {
            Throwable cause = failed ? ErrorInfo.causeOf(branch) : Failures.breakerRejection();
            return reader.failed(MessageView.ofFailed(branch, reading), sender, cause, false, null);
        }
        if (branch.isRouteStop()) {
            return Entry.absent(name, Status.SKIPPED);
        }
        MessageView message = viewOf(branch);
        try {
            Entry entry = reader.read(message, sender, null);
            if (!entry.hasValue() && name != null && settings.optional().contains(name)) {
                message.release();
                return Entry.absent(name, Status.SKIPPED);
            }
            entry.requireValue();
            return entry;
        } catch (RuntimeException e) {
            return reader.failed(message, sender, e, false, null);
        }
    }

    /** Combines the two sides of an enrichment. A poll that found nothing gives no resource, which counts as a timeout. */
    public Exchange enrich(Exchange original, @Nullable Exchange resource) {
        String first = nameAt(0, ENRICHMENT.get(0));
        String second = nameAt(1, ENRICHMENT.get(1));
        long now = now();
        Entry own = read(original, Sender.named(first), original);
        Entry fetched = resource == null
                ? Entry.absent(second, Status.MISSING)
                : read(resource, Sender.named(second), original);
        List<Entry> entries = List.of(own.place(0, now), fetched.place(1, now));
        reply(original, StrategyStep.UNKNOWN, "", entries, roster(List.of(first, second)));
        return original;
    }

    /**
     * Writes the set of a fan-out or an enrichment onto the exchange that waits for it, or stops or fails that.
     *
     * @param entries one for each branch, in order. If one is missing, the set has timed out.
     * @param roster null for the parts of a split
     */
    void reply(Exchange exchange, StrategyStep step, String path, List<Entry> entries, @Nullable WireList roster) {
        ClosedSet set = setOf(exchange, path, entries, roster);
        Verdict verdict = settings.set().judge().judgeReply(step.name(), set);
        if (verdict.kind() != Verdict.Kind.RAISE && verdict.items() != set.entries()) {
            set.entries().stream()
                    .filter(entry -> entry.status() == Status.FAILED)
                    .forEach(entry -> warnings.limited(
                            "failed branches", () -> step.name() + ": " + entry.describe() + " failed"));
        }
        if (result.writer().headers().keepsCallers(set, verdict.items())) {
            Exchanges.removeStale(exchange.getMessage());
        } else {
            Exchanges.clear(exchange, header -> true);
        }
        Object own = exchange.getMessage().getBody();
        CollectException fault = write(exchange, step.name(), set, verdict, true);
        if (result.writer().writesBesideBody() && !(fault instanceof CombineException)) {
            exchange.getMessage().setBody(own);
        }
        boolean lacksABranch = verdict.kind() == Verdict.Kind.SKIP
                && verdict.fault() == null
                && (set.entries().isEmpty() || !set.roster().wires().stream().allMatch(Wire::optional));
        if (lacksABranch || verdict.kind() == Verdict.Kind.DISCARD) {
            exchange.setRouteStop(true);
        } else if (fault != null && step.raise(exchange, fault)) {
            warnings.limited("unhandled errors", () -> String.valueOf(fault.getMessage()));
        }
    }

    /** Writes the set onto the exchange, which for a {@code reply} is the caller's, and returns what is wrong with it. */
    @Nullable
    CollectException write(Exchange exchange, String name, ClosedSet set, Verdict verdict, boolean reply) {
        String notice = verdict.notice();
        if (notice != null) {
            warnings.limited("incomplete sets", () -> notice);
        }
        if (set.hasDependents()) {
            Exchanges.runAfter(exchange, set::release);
        }

        SetWriter writer = result.writer();
        CollectException misfit = writer.write(
                exchange,
                writer.view(name, set, context.getUuidGenerator()::generateUuid, false),
                verdict.items(),
                reply,
                warnings::ofShape,
                (entry, reason) -> {});
        return verdict.kind() == Verdict.Kind.RAISE ? verdict.fault() : misfit;
    }

    private static ClosedSet setOf(Exchange input, String path, List<Entry> entries, @Nullable WireList roster) {
        int arrived = 0;
        boolean complete = true;
        Entry last = null;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            arrived += entry.status().arrived() ? 1 : 0;
            complete &= entry.status() != Status.MISSING;
            last = entry.status() == Status.OK ? entry : last;
        }
        WireList wires = roster == null ? WireList.EMPTY : roster;
        CompletedBy whole = roster == null ? CompletedBy.PARTS : CompletedBy.WIRES;
        return new ClosedSet(
                new RunKey(input.getExchangeId(), 0, path, wires),
                roster == null ? Mode.AUTO : Mode.SLOTS,
                complete ? whole : CompletedBy.TIMEOUT,
                entries,
                wires,
                arrived,
                entries.size(),
                complete,
                last,
                null,
                0);
    }
}
