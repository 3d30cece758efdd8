package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.PartsRule;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.ReadOptions;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.tracking.BranchFailure;
import io.github.camelcollect.internal.tracking.TrackedKey;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What tracking tells a collector: that runs and splits begin and end, and which slots they will never fill. */
public final class BranchOutcomes implements TrackingListener {
    private static final Logger LOG = LoggerFactory.getLogger(BranchOutcomes.class);
    private static final int MAX_ERROR_LENGTH = 300;

    final CollectorContext collector;

    private final OpenSets sets;
    private final SharedValues shared;
    private final Admission admission;
    private final Consumer<CollectorLayout> onRewire;
    private final WireIds wireIds = new WireIds();

    BranchOutcomes(OpenSets sets, SharedValues shared, Admission admission, Consumer<CollectorLayout> onRewire) {
        this.sets = sets;
        this.shared = shared;
        this.admission = admission;
        this.onRewire = onRewire;
        collector = sets.collector;
    }

    @Override
    public String name() {
        return collector.name;
    }

    @Override
    public WireIds wireIds() {
        return wireIds;
    }

    @Override
    public long now() {
        return collector.clock.getAsLong();
    }

    @Override
    public void rewire(CollectorLayout layout) {
        onRewire.accept(layout);
    }

    @Override
    public void begin(TrackedKey run, Exchange origin) {
        Setup current = collector.setup();
        Entry entry = EntryReader.origin(origin, ReadOptions.COPYING);
        if (current.rule().mode() == Mode.AUTO) {
            run.keepCallersBody(current.settings().result().writer().callersBody(origin));
        }
        update(run, (set, now, effects) -> {
            if (current.rule().begin(set, entry, now)) {
                holder().hold(entry, run, holder().sourceOf(origin));
            }
        });
    }

    @Override
    public void settleWire(TrackedKey run, Wire wire, @Nullable BranchFailure failure) {
        settle(run, wire.name(), wire.id(), Arrival.UNKNOWN, failure);
    }

    @Override
    public void settlePart(TrackedKey run, int index, int count, @Nullable BranchFailure failure) {
        settle(run, null, index, count, failure);
    }

    @Override
    public void endSplit(TrackedKey run, int started, @Nullable String brokenBy) {
        if (!run.hasLeft() && collector.rule() instanceof PartsRule rule) {
            update(run, (set, now, effects) -> rule.end(set, started, brokenBy, now, effects));
        }
    }

    @Override
    public void failSlot(Slot slot, BranchFailure failure) {
        Setup setup = collector.setup();
        SendStep send = slot.sends().isEmpty() ? null : slot.sends().get(0);
        SendSettings options = send == null ? null : send.endpoint().wireSettings();
        if (options != null && options.sticky()) {
            // A message that failed on its way is no value, and must not take the place of one.
            return;
        }
        PartReader parts = setup.settings().parts();
        MessageView message = viewOf(failure);
        SetKey key = TextKey.SHARED;
        int position = slot.wireId();
        int count = Arrival.UNKNOWN;
        String parentPath = null;
        Origin origin;
        try {
            if (collector.layout().correlation() == Correlation.KEY) {
                key = KeyFinder.of(setup, options).keyOf(Objects.requireNonNull(message), null);
            }
            if (parts != null) {
                position = parts.indexOf(Objects.requireNonNull(message));
                count = parts.countOf(message);
                parentPath = parts.parentPathOf(message);
            }
            OriginFinder origins = options == null ? null : OriginFinder.of(setup, options, send, collector.warnings);
            origin = origins == null || message == null ? null : origins.ofMessage(message, key);
        } catch (RuntimeException noKey) {
            // It failed before it had a key, so there is no telling which set it was meant for.
            if (message != null) {
                message.release();
            }
            return;
        }
        Entry entry = failed(message, slot.wire() == null ? null : slot.wire().name(), failure, parentPath);
        Arrival arrival = Arrival.ofPart(entry, position, count);
        if (failure.mayBeRedelivered() && !key.equals(TextKey.SHARED)) {
            noteFailure(key, arrival);
        } else {
            fillIfEmpty(key, arrival, origin, failure);
        }
    }

    @Override
    public void discardReport(Exchange report) {
        sets.dispatcher.background.discarded(TextKey.SHARED, unplacedReport(report), DiscardReason.LATE);
    }

    /** The entry of an error handler's send that fills no slot. */
    Entry unplacedReport(Exchange failed) {
        BranchFailure failure = new BranchFailure(ErrorInfo.causeOf(failed), failed, this);
        return failed(viewOf(failure), null, failure, null);
    }

    void warnIfFailed(Entry entry, SetKey key) {
        if (entry.status() != Status.FAILED) {
            return;
        }
        String cause = " of " + key.describe() + " failed: " + LogText.printable(entry.error(), MAX_ERROR_LENGTH);
        if (collector.settings().mode().hasWires()) {
            LOG.warn("{}: wire '{}'{}", collector.label, entry.source(), cause);
        } else {
            collector.warnings.limited("failed parts", () -> "part " + entry.index() + cause);
        }
    }

    private void settle(
            TrackedKey run, @Nullable String name, int position, int count, @Nullable BranchFailure failure) {
        if (!run.hasLeft() || (failure != null && failure.reportedTo() == this)) {
            Entry entry =
                    failure == null ? Entry.absent(name, Status.SKIPPED) : failed(viewOf(failure), name, failure, null);
            fillIfEmpty(run, Arrival.ofPart(entry, position, count), null, failure);
        }
    }

    private void noteFailure(SetKey key, Arrival failed) {
        Rule rule = collector.rule();
        update(key, (set, now, effects) -> {
            if (holder().isHeld(key)) {
                admission.requireRoom(set, 0);
            }
            rule.noteFailure(set, failed, now, effects);
        });
        failed.entry().release();
        collector.warnings.limited(
                "failures that may be redelivered",
                () -> "a message for " + key.describe() + " failed on its way, and the set waits for it to come again: "
                        + LogText.printable(failed.entry().error(), MAX_ERROR_LENGTH));
    }

    private void fillIfEmpty(SetKey key, Arrival arrival, @Nullable Origin origin, @Nullable BranchFailure failure) {
        Rule rule = collector.rule();
        MessageHolder holder = holder();
        Entry entry = arrival.entry();
        Exchange failed = failure == null ? null : failure.exchange();
        holder.hold(entry, key, failed == null ? null : holder.sourceOf(failed));
        // A run has only a few wires, and without their failures its set would never end.
        boolean needsRoom = failure != null
                && holder.isHeld(key)
                && !(key instanceof RunKey && rule.mode().hasWires());
        AtomicBoolean filled = new AtomicBoolean();
        AtomicBoolean repeated = new AtomicBoolean();
        Store.Change fill = (set, now, effects) -> {
            if (needsRoom && !rule.letsSetOut(set, arrival)) {
                admission.requireRoom(set, holder.bytesOf(entry, key));
            }
            repeated.set(effects.dropsRepeat());
            filled.set(!repeated.get() && rule.acceptIfEmpty(set, arrival, now, effects));
        };
        update(key, origin == null ? fill : new Traced(fill, entry, origin));
        if (filled.get()) {
            warnIfFailed(entry, key);
        } else if (!repeated.get() && entry.isReported()) {
            sets.dispatcher.background.discarded(key, entry, DiscardReason.LATE);
        } else if (!repeated.get()) {
            entry.release();
        }
    }

    /** A failure that fills a slot of a stored set counts once, as its message would have. */
    private record Traced(Store.Change change, Entry incoming, Origin origin) implements Store.Change {
        @Override
        public void apply(OpenSet set, long now, Effects effects) {
            change.apply(set, now, effects);
        }
    }

    private Entry failed(
            @Nullable MessageView message, @Nullable String name, BranchFailure failure, @Nullable String parentPath) {
        EntryReader reader = collector.settings().result().reader();
        return reader.failed(message, Sender.named(name), failure.cause(), failure.reportedTo() == this, parentPath);
    }

    private @Nullable MessageView viewOf(BranchFailure failure) {
        Exchange exchange = failure.exchange();
        return exchange == null ? null : MessageView.ofFailed(exchange, holder().readOptions(null));
    }

    private void update(SetKey key, Store.Change change) {
        Outbox outbox = new Outbox(sets.dispatcher);
        try {
            sets.store().update(key, change, outbox);
        } catch (RuntimeException e) {
            collector.warnings.limited(
                    "unrecorded branches", () -> "what became of a branch cannot be recorded: " + e.getMessage());
            if (key instanceof TrackedKey run && e instanceof CollectorFullException full) {
                giveUp(run, full, outbox);
            }
        }
        // A failure for a keyed set is rare enough to be taken for one in a transaction.
        outbox.dispatchHere(!(key instanceof TrackedKey run) || run.leavesOffThread());
    }

    /** The set can never be complete now, so it ends here rather than wait for ever. */
    private void giveUp(TrackedKey run, CollectorFullException why, Outbox outbox) {
        run.refuse(why);
        AtomicBoolean wasOpen = new AtomicBoolean();
        Store.Change end = (set, now, effects) -> {
            wasOpen.set(set.open);
            if (set.open && collector.rule() instanceof PartsRule parts) {
                parts.end(set, 0, why.getMessage(), now, effects);
            }
            run.leave();
        };
        sets.store().update(run, end, outbox);
        if (!wasOpen.get()) {
            run.abandon(why);
        }
    }

    private MessageHolder holder() {
        return new MessageHolder(collector.settings(), shared);
    }
}
