package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.collector.shared.CollectorContext;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.store.Store.Acceptor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the inlets of one collector together. This is the only place where a send's options decide what it does. */
public final class Inlets {
    public final BranchOutcomes outcomes;

    private final CollectorContext collector;
    private final OpenSets sets;
    private final Admission admission;
    private final SharedValues shared;
    private final AtomicInteger lateCommits = new AtomicInteger();
    private final AtomicLong nextTurnInOutage = new AtomicLong(Long.MIN_VALUE);
    private final AtomicInteger awaitingSenders = new AtomicInteger();

    public Inlets(OpenSets sets, Admission admission, Consumer<CollectorLayout> onRewire) {
        this.sets = sets;
        this.admission = admission;
        collector = sets.collector;
        shared = new SharedValues(collector.name, collector.account);
        outcomes = new BranchOutcomes(sets, shared, admission, onRewire);
    }

    /** Whether every message whose send has returned is in its set. */
    public boolean isIdle() {
        return lateCommits.get() == 0;
    }

    public boolean hasAwaitingSenders() {
        return awaitingSenders.get() > 0;
    }

    /** The inlet of one step in a route, or with no {@code send}, of a template or a dynamic send. */
    public Inlet of(CollectorEndpoint endpoint, @Nullable SendStep send) {
        // A run that began before its fan-out was removed still has its set.
        if (collector.layout().noScope() == null && collector.problem() != null) {
            return refusing(() -> new CollectException(String.valueOf(collector.problem())));
        }
        try {
            Setup setup = collector.setup();
            if (send == null) {
                // A step in a route was checked when that route started.
                endpoint.wireSettings().checkAgainst(setup.settings());
            }
            return assemble(setup, endpoint.wireSettings(), send);
        } catch (RuntimeException e) {
            return refusing(() -> e);
        }
    }

    /** The collector cannot take this send, for as long as the routes stay as they are. */
    private Inlet refusing(Supplier<RuntimeException> why) {
        return (exchange, callback) -> {
            exchange.setException(DirectInlet.refusal(collector.label, exchange, why.get()));
            callback.done(true);
            return true;
        };
    }

    private Inlet assemble(Setup setup, SendSettings options, @Nullable SendStep send) {
        Settings settings = setup.settings();
        Sender sender = send == null ? options.sender(options.wire()) : send.sender();
        KeyFinder keys = KeyFinder.of(setup, options);
        MessageHolder holder = new MessageHolder(settings, shared);
        Intake intake;
        if (options.action() != null) {
            intake = new SendAction(options.action(), keys, holder.readOptions(options), setup.rule(), sets, outcomes);
        } else {
            intake = adding(setup, options, send, locator(setup, options, sender, keys), holder);
            if (sender.name() == null && !settings.mode().isBatch()) {
                intake = new ReportFailure(intake, send != null, outcomes);
            }
        }
        Acceptor acceptor = Acceptors.of(setup, options, sender);
        DirectInlet direct = new DirectInlet(collector.label, intake, sender, acceptor, sets.dispatcher);
        // A stored message is safe once it is committed, and a send that holds no source waits for that.
        if (options.await() && settings.storage() == null) {
            return new AwaitSet(direct, options.reply(), sets, awaitingSenders);
        }
        return settings.eventTime() == null ? direct : direct.pausing(sets.silence, settings.storage() != null);
    }

    private Intake adding(
            Setup setup, SendSettings options, @Nullable SendStep send, Locator locator, MessageHolder holder) {
        Settings settings = setup.settings();
        boolean inMemory = settings.storage() == null;
        boolean hasDiscardUri = settings.discardUri() != null;
        // So many messages of one key mostly belong together, as a file and its signature do, and must meet again.
        boolean isGroup = settings.mode() == Mode.COUNT && (settings.key() != null || options.key() != null);
        boolean isolates = inMemory && settings.mayBeCutAnywhere() && !isGroup;
        AddMessage single = new AddMessage(
                locator,
                EndingConditions.of(settings, collector.name),
                OriginFinder.of(setup, options, send, collector.warnings),
                inMemory ? null : new LateCommits(sets, lateCommits, hasDiscardUri, settings.eventTime() != null),
                holder.readOptions(options),
                // A sender that awaits its set holds its source back by itself.
                settings.holdsSources() && !options.await(),
                // A stored or latest value outlasts the acknowledgement that keeps its file in place.
                inMemory && !options.stays(settings),
                isolates ? new IsolateRetries(sets) : null,
                holder,
                setup.rule(),
                sets,
                admission);
        Intake intake = single;
        if (options.each() != null) {
            intake = new AddEachItem(options.each(), single, settings);
        } else if (settings.mode() == Mode.AUTO && !options.await()) {
            intake = new ShowProgress(intake);
        }
        intake = inMemory ? intake : new PaceInOutage(intake, sets, nextTurnInOutage);
        return settings.batch().endWithSource()
                ? new EndWithSource(intake, options.each() != null, settings.overlaps(), sets, admission)
                : intake;
    }

    private Locator locator(Setup setup, SendSettings options, Sender sender, KeyFinder keys) {
        Settings settings = setup.settings();
        EntryReader reader = settings.result().reader();
        if (settings.eventTime() != null) {
            return Locator.byEventTime(keys, reader, settings.eventTime().reader());
        }
        if (settings.mode().hasWires()) {
            return new WireLocator(keys, setup, sender.name(), options.reply(), outcomes);
        }
        return settings.mode().isBatch() ? new Locator(keys, reader) : new PartLocator(keys, settings, outcomes);
    }
}
