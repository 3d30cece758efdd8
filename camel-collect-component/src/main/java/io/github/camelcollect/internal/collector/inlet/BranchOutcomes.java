package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.collector.sets.OpenSets;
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
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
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
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.route.plan.Slot;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.tracking.BranchFailure;
import io.github.camelcollect.internal.tracking.TrackedKey;
import io.github.camelcollect.internal.tracking.TrackingListener;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What tracking tells a collector: that runs and splits begin and end, and which slots they will never fill. */
public final class BranchOutcomes implements TrackingListener {
    private static final Logger LOG = LoggerFactory.getLogger(BranchOutcomes.class);
    private static final int MAX_ERROR_LENGTH = 300;

    private final CurrentSetup setup;
    private final OpenSets sets;
    private final Dispatcher dispatcher;
    private final SharedValues shared;
    private final Admission admission;
    private final Warnings warnings;
    private final LongSupplier clock;

    private final Consumer<CollectorLayout> onRewire;
    private final WireIds wireIds = new WireIds();

    public BranchOutcomes(
            CurrentSetup setup,
            OpenSets sets,
            Dispatcher dispatcher,
            SharedValues shared,
            Admission admission,
            Warnings warnings,
            LongSupplier clock,
            Consumer<CollectorLayout> onRewire) {
        this.setup = setup;
        this.sets = sets;
        this.dispatcher = dispatcher;
        this.shared = shared;
        this.admission = admission;
        this.warnings = warnings;
        this.clock = clock;
        this.onRewire = onRewire;
    }

    @Override
    public String name() {
        return setup.name;
    }

    @Override
    public WireIds wireIds() {
        return wireIds;
    }

    @Override
    public long now() {
        return clock.getAsLong();
    }

    @Override
    public void rewire(CollectorLayout layout) {
        onRewire.accept(layout);
    }

    @Override
    public void begin(TrackedKey run, Exchange origin) {
        CurrentSetup.Setup current = setup.get();
        Entry entry = EntryReader.origin(origin, ReadOptions.COPYING);
        if (current.rule().mode() == Mode.AUTO) {
            run.keepCallersBody(current.settings().result().writer().callersBody(origin));
        }
        update(run, (set, now, effects) -> {
            if (current.rule().begin(set, entry, now)) {
                holder().hold(entry, run, sourceOf(origin));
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
        if (!run.hasLeft() && setup.get().rule() instanceof PartsRule rule) {
            update(run, (set, now, effects) -> rule.end(set, started, brokenBy, now, effects));
        }
    }

    @Override
    public void failSlot(Slot slot, BranchFailure failure) {
        Wire wire = slot.wire();
        Settings settings = setup.get().settings();
        SendSettings options =
                slot.sends().isEmpty() ? null : slot.sends().get(0).endpoint().wireSettings();
        if (options != null && options.sticky()) {
            // A message that failed on its way is no value, and must not take the place of one.
            return;
        }
        PartReader parts = settings.parts();
        MessageView message = viewOf(failure);
        SetKey key = TextKey.SHARED;
        int position = slot.wireId();
        int count = Arrival.UNKNOWN;
        String parentPath = null;
        Origin origin = null;
        try {
            if (setup.layout().correlation() == Correlation.KEY) {
                key = KeyFinder.of(setup.get(), options).keyOf(Objects.requireNonNull(message), null);
            }
            if (parts != null) {
                position = parts.indexOf(Objects.requireNonNull(message));
                count = parts.countOf(message);
                parentPath = parts.parentPathOf(message);
            }
            OriginFinder origins = options == null
                    ? null
                    : OriginFinder.of(setup.get(), options, slot.sends().get(0), warnings);
            origin = origins == null || message == null ? null : origins.ofMessage(message, key);
        } catch (RuntimeException noKey) {
            // It failed before it had a key, so there is no telling which set it was meant for.
            if (message != null) {
                message.release();
            }
            return;
        }
        Entry entry = failed(message, wire == null ? null : wire.name(), failure, parentPath);
        Arrival arrival = Arrival.of(entry, position, count, 0, null, null);
        if (failure.mayBeRedelivered() && !key.equals(TextKey.SHARED)) {
            noteFailure(key, arrival);
        } else {
            fillIfEmpty(key, arrival, origin, failure);
        }
    }

    @Override
    public void discardReport(Exchange report) {
        discardLate(TextKey.SHARED, unplacedReport(report));
    }

    /** The entry of an error handler's send that fills no slot. */
    Entry unplacedReport(Exchange failed) {
        return failed(
                MessageView.ofFailed(failed, holder().readOptions(null)),
                null,
                new BranchFailure(ErrorInfo.causeOf(failed), failed, this),
                null);
    }

    void warnIfFailed(Entry entry, SetKey key) {
        if (entry.status() != Status.FAILED) {
            return;
        }
        String cause = " of " + key.describe() + " failed: " + LogText.printable(entry.error(), MAX_ERROR_LENGTH);
        if (setup.get().settings().mode().hasWires()) {
            LOG.warn("{}: wire '{}'{}", setup.label, entry.source(), cause);
        } else {
            warnings.limited("failed parts", () -> "part " + entry.index() + cause);
        }
    }

    private void settle(
            TrackedKey run, @Nullable String name, int position, int count, @Nullable BranchFailure failure) {
        if (!run.hasLeft() || (failure != null && failure.reportedTo() == this)) {
            Entry entry =
                    failure == null ? Entry.absent(name, Status.SKIPPED) : failed(viewOf(failure), name, failure, null);
            fillIfEmpty(run, Arrival.of(entry, position, count, 0, null, null), null, failure);
        }
    }

    private void noteFailure(SetKey key, Arrival failed) {
        Rule rule = setup.get().rule();
        update(key, (set, now, effects) -> {
            if (holder().isHeld(key)) {
                admission.requireRoom(set, 0);
            }
            rule.noteFailure(set, failed, now, effects);
        });
        failed.entry().release();
        warnings.limited(
                "failures that may be redelivered",
                () -> "a message for " + key.describe() + " failed on its way, and the set waits for it to come again: "
                        + LogText.printable(failed.entry().error(), MAX_ERROR_LENGTH));
    }

    private void fillIfEmpty(SetKey key, Arrival arrival, @Nullable Origin origin, @Nullable BranchFailure failure) {
        Rule rule = setup.get().rule();
        Entry entry = arrival.entry();
        AtomicBoolean filled = new AtomicBoolean();
        Exchange failed = failure == null ? null : failure.exchange();
        holder().hold(entry, key, failed == null ? null : sourceOf(failed));
        // A run has only a few wires, and without their failures its set would never end.
        boolean needsRoom = failure != null
                && holder().isHeld(key)
                && !(key instanceof RunKey && rule.mode().hasWires());
        AtomicBoolean repeated = new AtomicBoolean();
        Store.Change fill = (set, now, effects) -> {
            if (needsRoom && !rule.letsSetOut(set, arrival)) {
                admission.requireRoom(set, holder().bytesOf(entry, key));
            }
            repeated.set(effects.dropsRepeat());
            filled.set(!repeated.get() && rule.acceptIfEmpty(set, arrival, now, effects));
        };
        update(key, origin == null ? fill : new Traced(fill, entry, origin));
        if (repeated.get()) {
            return;
        }
        if (filled.get()) {
            warnIfFailed(entry, key);
        } else if (entry.isReported()) {
            discardLate(key, entry);
        } else {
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

    private void discardLate(SetKey key, Entry entry) {
        sets.dispatching(outbox -> outbox.discarded(key, entry, DiscardReason.LATE));
    }

    private @Nullable Acknowledgement sourceOf(Exchange exchange) {
        return setup.get().settings().holdsSources() ? holder().sourceOf(exchange) : null;
    }

    private Entry failed(
            @Nullable MessageView message, @Nullable String name, BranchFailure failure, @Nullable String parentPath) {
        EntryReader reader = setup.get().settings().result().reader();
        return reader.failed(message, Sender.named(name), failure.cause(), failure.reportedTo() == this, parentPath);
    }

    private @Nullable MessageView viewOf(BranchFailure failure) {
        Exchange exchange = failure.exchange();
        return exchange == null ? null : MessageView.ofFailed(exchange, holder().readOptions(null));
    }

    private void update(SetKey key, Store.Change change) {
        Outbox outbox = new Outbox(dispatcher);
        try {
            sets.store().update(key, change, outbox);
        } catch (RuntimeException e) {
            warnings.limited(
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
        Rule rule = setup.get().rule();
        AtomicBoolean wasOpen = new AtomicBoolean();
        sets.store()
                .update(
                        run,
                        (set, now, effects) -> {
                            wasOpen.set(set.open);
                            if (set.open && rule instanceof PartsRule parts) {
                                parts.end(set, 0, why.getMessage(), now, effects);
                            }
                            run.leave();
                        },
                        outbox);
        if (!wasOpen.get()) {
            run.abandon(why);
        }
    }

    private MessageHolder holder() {
        return new MessageHolder(setup.get().settings(), shared);
    }
}
