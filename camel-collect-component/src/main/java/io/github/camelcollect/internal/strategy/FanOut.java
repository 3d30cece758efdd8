package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.PositionGuard;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.model.Step.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/**
 * The branches of one multicast, recipient list or split, as they come back. It lives on the exchange that waits for them,
 * which also gets the result, so nothing of a branch's own state is copied onto that.
 *
 * <p>Camel hands over one branch at a time, in order unless the step streams or times out. If only the third of three
 * comes back in time, Camel's index on it gives its place, and the first two are missing.
 */
public final class FanOut {
    private static final ExchangePropertyKey STATE = ExchangePropertyKey.GROUPED_EXCHANGE;

    private final Combiner combiner;
    private final StrategyStep step;
    private final @Nullable Object displaced;
    /** Null where Camel copies no errors of a branch onto the exchange. */
    private final @Nullable ErrorState before;

    private final StrategyStep.@Nullable Wires arms;
    private final @Nullable Set<String> recipients;
    private final List<@Nullable Entry> entries = new ArrayList<>(4);
    private int taken;
    private int started;
    private boolean sawLast;

    /** How many branches said that they were not the last. If all did, Camel left the step before its later branches began. */
    private int notLast;

    private FanOut(Combiner combiner, StrategyStep step, Exchange input) {
        this.combiner = combiner;
        this.step = step;
        displaced = input.getProperty(STATE) instanceof FanOut ? null : input.getProperty(STATE);
        before = step.model().is(Step.Trait.SHARES_UNIT_OF_WORK) || step.model() == Step.UNNAMED
                ? ErrorState.of(input)
                : null;
        arms = step.model().kind == Kind.MULTICAST ? step.wiresFor(combiner) : null;
        recipients = step.model().isRecipientList() ? new HashSet<>() : null;
    }

    /** The fan-out that the exchange waits for. Only a timeout can have begun it before its first branch is back. */
    public static FanOut of(Combiner combiner, Exchange input, boolean mayHaveBegun) {
        if (input.getProperty(STATE) instanceof FanOut begun && (mayHaveBegun || begun.started > 0)) {
            return begun;
        }
        FanOut fanOut = new FanOut(combiner, combiner.steps.stepOf(input, combiner.strategy), input);
        input.setProperty(STATE, fanOut);
        return fanOut;
    }

    /**
     * Ends the fan-out. This must not throw, or the exchange would wait for ever.
     *
     * @param result the input; null if no branch came back; or the branch that stopOnException stopped at
     */
    public static void complete(Combiner combiner, @Nullable Exchange result, Exchange input) {
        try {
            FanOut fanOut = of(combiner, input, true);
            input.removeProperty(STATE);
            if (fanOut.displaced != null) {
                input.setProperty(STATE, fanOut.displaced);
            }
            if (result == input || (result == null && input.getException() == null)) {
                fanOut.reply(input);
            } else {
                fanOut.release();
            }
        } catch (RuntimeException e) {
            input.setException(e);
        }
    }

    public synchronized void add(Exchange branch, Exchange input) {
        boolean split = step.model().kind == Kind.SPLIT;
        int index = taken++;
        if (step.isUnordered() || step.model().is(Step.Trait.PARALLEL)) {
            Object place =
                    branch.getProperty(split ? ExchangePropertyKey.SPLIT_INDEX : ExchangePropertyKey.MULTICAST_INDEX);
            Object last = branch.getProperty(
                    split ? ExchangePropertyKey.SPLIT_COMPLETE : ExchangePropertyKey.MULTICAST_COMPLETE);
            index = step.isUnordered() ? (Integer) place : index;
            sawLast |= Boolean.TRUE.equals(last);
            notLast += Boolean.FALSE.equals(last) && Objects.equals(place, index) ? 1 : 0;
        }
        while (entries.size() <= index) {
            entries.add(null);
        }
        if (entries.get(index) != null) {
            throw new CollectException(step.name() + ": two branches came back as number " + index
                    + ", as a step inside them changed Camel's index. Turn off streaming, or use a Collect strategy"
                    + " for the fan-outs inside as well.");
        }
        Sender sender = senderOf(index, branch);
        entries.set(index, combiner.read(branch, sender, input).place(index, Combiner.now()));
    }

    public synchronized void timedOut(int total) {
        started = total;
    }

    private synchronized void release() {
        for (Entry entry : entries) {
            if (entry != null) {
                entry.release();
            }
        }
    }

    private void reply(Exchange input) {
        if (before != null) {
            before.restore(input);
        }
        int count = arms == null ? countBranches() : arms.senders().size();
        List<Entry> ordered = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            if (arms == null || arms.senders().get(index).name() != null) {
                Entry entry = index < entries.size() ? entries.get(index) : null;
                entry = entry == null ? Entry.absent(senderOf(index, null).name(), Status.MISSING) : entry;
                ordered.add(entry.place(ordered.size(), entry.timestamp()));
            }
        }
        if (step.model().kind == Kind.SPLIT) {
            combiner.reply(input, step, PositionGuard.pathAround(input), ordered, null);
        } else {
            WireList roster = arms == null
                    ? combiner.roster(ordered.stream().map(Entry::source).toList())
                    : arms.roster();
            combiner.reply(input, step, PositionGuard.pathOf(input), ordered, roster);
        }
    }

    private int countBranches() {
        int count = Math.max(started, entries.size());
        // Camel says nothing of a timeout that comes while every branch that has started is back.
        boolean cutShort =
                step.model().hasTimeout() ? !sawLast : step.model().is(Step.Trait.PARALLEL) && notLast == taken;
        return cutShort && count > 0 && count == entries.size() ? count + 1 : count;
    }

    private Sender senderOf(int index, @Nullable Exchange branch) {
        if (arms != null) {
            return arms.senders().get(index);
        }
        if (recipients == null) {
            return Sender.named(
                    step.model().kind == Kind.SPLIT ? null : combiner.nameAt(index, Integer.toString(index)));
        }
        Object uri = branch == null ? null : branch.getProperty(ExchangePropertyKey.RECIPIENT_LIST_ENDPOINT);
        String own = uri == null ? null : ArmNames.nameOf(uri.toString());
        return Sender.named(Step.uniqueName(recipientsName(index, own, recipients), recipients));
    }

    /** Recipients come in any order, so one that is named as a wire is that wire. Others, and those that timed out, go by place. */
    private String recipientsName(int index, @Nullable String own, Set<String> taken) {
        List<String> wires = combiner.settings.set().wires();
        if (own != null && wires.contains(own) && !taken.contains(own)) {
            return own;
        }
        String byPlace = combiner.nameAt(index, Objects.requireNonNullElse(own, Integer.toString(index)));
        return taken.contains(byPlace)
                ? wires.stream()
                        .filter(wire -> !taken.contains(wire))
                        .findFirst()
                        .orElse(byPlace)
                : byPlace;
    }

    /** Never a payload, since exchange properties end up in logs. */
    @Override
    public String toString() {
        return "the branches of " + step.name();
    }
}
