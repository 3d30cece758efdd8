package io.github.camelcollect.internal.collector;

import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.PartsRule;
import io.github.camelcollect.internal.engine.Rule;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.store.Store;
import io.github.camelcollect.internal.wiring.CollectorLayout;
import io.github.camelcollect.internal.wiring.Correlation;
import io.github.camelcollect.internal.wiring.Failure;
import io.github.camelcollect.internal.wiring.RunScope;
import io.github.camelcollect.internal.wiring.Send;
import io.github.camelcollect.internal.wiring.TrackingListener;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What tracking tells a collector: that runs and splits begin and end, and which slots they will never fill. */
final class BranchOutcomes implements TrackingListener {
    private static final Logger LOG = LoggerFactory.getLogger(BranchOutcomes.class);
    private static final int MAX_ERROR_LENGTH = 300;

    private final CurrentSetup setup;
    private final OpenSets sets;
    private final Warnings warnings;
    private final LongSupplier clock;
    private final Supplier<Outbox> outboxes;
    private final Consumer<CollectorLayout> onRewire;
    private final WireIds wireIds = new WireIds();

    BranchOutcomes(
            CurrentSetup setup,
            OpenSets sets,
            Warnings warnings,
            LongSupplier clock,
            Supplier<Outbox> outboxes,
            Consumer<CollectorLayout> onRewire) {
        this.setup = setup;
        this.sets = sets;
        this.warnings = warnings;
        this.clock = clock;
        this.outboxes = outboxes;
        this.onRewire = onRewire;
    }

    @Override
    public String name() {
        return setup.name();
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
    public void begin(RunScope scope, Exchange origin) {
        update(scope, () -> {
            Rule rule = setup.get().rule();
            Entry entry = EntryReader.origin(origin);
            return (set, now, effects) -> rule.begin(set, entry, now);
        });
    }

    @Override
    public void settleWire(RunScope scope, Wire wire, @Nullable Failure failure) {
        settle(scope, wire.name(), wire.id(), Arrival.UNKNOWN, failure);
    }

    @Override
    public void settlePart(RunScope scope, int index, int count, @Nullable Failure failure) {
        settle(scope, null, index, count, failure);
    }

    @Override
    public void endSplit(RunScope scope, int started, @Nullable String brokenBy) {
        if (!scope.hasLeft() && setup.get().rule() instanceof PartsRule rule) {
            update(scope, () -> (set, now, effects) -> rule.end(set, started, brokenBy, now, effects));
        }
    }

    @Override
    public void failWire(@Nullable Wire wire, @Nullable Send send, Failure failure) {
        Settings settings = setup.get().settings();
        WireSettings options = send == null ? null : send.endpoint().wireSettings();
        PartReader parts = settings.parts();
        MessageView message = viewOf(failure);
        SetKey key = TextKey.SHARED;
        int position = wire == null ? 0 : wire.id();
        int count = Arrival.UNKNOWN;
        String parentPath = null;
        try {
            if (setup.layout().correlation() == Correlation.KEY) {
                key = Intake.textKey(Objects.requireNonNull(message), settings, options);
            }
            if (parts != null) {
                position = parts.indexOf(Objects.requireNonNull(message));
                count = parts.countOf(message);
                parentPath = parts.parentPathOf(message);
            }
        } catch (RuntimeException noKey) {
            // It failed before it had a key, so there is no telling which set it was meant for.
            if (message != null) {
                message.release();
            }
            return;
        }
        Entry entry = failed(message, wire == null ? null : wire.name(), failure, parentPath);
        fillIfEmpty(key, new Arrival(entry, position, count, 0, null, null));
    }

    @Override
    public void discardReport(Exchange report) {
        discardLate(TextKey.SHARED, unplacedReport(MessageView.ofFailed(report)));
    }

    /** The entry of an error handler's send that fills no slot. */
    Entry unplacedReport(MessageView report) {
        Exchange failed = report.exchange();
        return failed(report, null, new Failure(ErrorInfo.causeOf(failed), failed, this), null);
    }

    void warnIfFailed(Entry entry, SetKey key) {
        if (entry.status() != Status.FAILED) {
            return;
        }
        String cause = " of " + key.describe() + " failed: " + LogText.printable(entry.error(), MAX_ERROR_LENGTH);
        if (setup.get().settings().mode() == Mode.SLOTS) {
            LOG.warn("{}: wire '{}'{}", setup.label(), entry.source(), cause);
        } else {
            warnings.limited("failed parts", () -> "part " + entry.index() + cause);
        }
    }

    private void settle(RunScope scope, @Nullable String name, int position, int count, @Nullable Failure failure) {
        if (!scope.hasLeft() || (failure != null && failure.reportedTo() == this)) {
            Entry entry =
                    failure == null ? Entry.absent(name, Status.SKIPPED) : failed(viewOf(failure), name, failure, null);
            fillIfEmpty(scope, new Arrival(entry, position, count, 0, null, null));
        }
    }

    private void fillIfEmpty(SetKey key, Arrival arrival) {
        Rule rule = setup.get().rule();
        Entry entry = arrival.entry();
        AtomicBoolean filled = new AtomicBoolean();
        update(key, () -> (set, now, effects) -> filled.set(rule.acceptIfEmpty(set, arrival, now, effects)));
        if (filled.get()) {
            warnIfFailed(entry, key);
        } else if (entry.isReported()) {
            discardLate(key, entry);
        } else {
            entry.message().release();
        }
    }

    private void discardLate(SetKey key, Entry entry) {
        Outbox outbox = outboxes.get();
        outbox.discarded(key, entry, DiscardReason.LATE);
        outbox.dispatchElsewhere();
    }

    private Entry failed(
            @Nullable MessageView message, @Nullable String name, Failure failure, @Nullable String parentPath) {
        EntryReader reader = setup.get().settings().result().reader();
        return reader.failed(message, Sender.named(name), failure.cause(), failure.reportedTo() == this, parentPath);
    }

    private static @Nullable MessageView viewOf(Failure failure) {
        Exchange exchange = failure.exchange();
        return exchange == null ? null : MessageView.ofFailed(exchange);
    }

    private void update(SetKey key, Supplier<Store.Change> change) {
        Outbox outbox = outboxes.get();
        try {
            sets.store().update(key, change.get(), outbox);
        } catch (RuntimeException e) {
            warnings.limited(
                    "unrecorded branches", () -> "what became of a branch cannot be recorded: " + e.getMessage());
            if (key instanceof RunScope scope && e instanceof CollectorFullException full) {
                giveUp(scope, full, outbox);
            }
        }
        // A failure for a keyed set is rare enough to be taken for one in a transaction.
        outbox.dispatchHere(!(key instanceof RunScope scope) || scope.isTransacted());
    }

    /** The set can never be complete now, so it ends here rather than wait for ever. */
    private void giveUp(RunScope scope, CollectorFullException why, Outbox outbox) {
        scope.refuse(why);
        Rule rule = setup.get().rule();
        AtomicBoolean wasOpen = new AtomicBoolean();
        sets.store()
                .update(
                        scope,
                        (set, now, effects) -> {
                            wasOpen.set(set.open);
                            if (rule instanceof PartsRule parts) {
                                parts.end(set, 0, why.getMessage(), now, effects);
                            }
                            scope.leave();
                        },
                        outbox);
        if (!wasOpen.get()) {
            scope.abandon(why);
        }
    }
}
