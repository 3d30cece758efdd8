package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.SharedValues;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.SendStep;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Puts the inlets of one collector together. This is the only place where a send's options decide what it does. */
public record Inlets(
        CurrentSetup current,
        OpenSets sets,
        Dispatcher dispatcher,
        Admission admission,
        BranchOutcomes outcomes,
        SharedValues shared,
        Warnings warnings,
        LateCommits lateCommits,
        AtomicInteger awaitingSenders) {

    /** The inlet of one step in a route, or with no {@code send}, of a template or a dynamic send. */
    public Inlet of(CollectorEndpoint endpoint, @Nullable SendStep send) {
        // A run that began before its fan-out was removed still has its set.
        if (current.layout().noScope() == null && current.problem() != null) {
            return Inlet.refusing(current.label, () -> new CollectException(String.valueOf(current.problem())));
        }
        try {
            CurrentSetup.Setup setup = current.get();
            if (send == null) {
                // A step in a route was checked when that route started.
                endpoint.wireSettings().checkAgainst(setup.settings());
            }
            return assemble(setup, endpoint.wireSettings(), send);
        } catch (RuntimeException e) {
            return Inlet.refusing(current.label, () -> e);
        }
    }

    private Inlet assemble(CurrentSetup.Setup setup, SendSettings options, @Nullable SendStep send) {
        Settings settings = setup.settings();
        Sender sender = send == null ? options.sender(options.wire()) : send.sender();
        Acceptor acceptor = Acceptor.byRule(setup.rule(), settings.discardUri() != null);
        if (options.sticky()) {
            acceptor = Acceptor.sticky(acceptor);
        }
        if (settings.rule().terms() != null) {
            acceptor = Acceptor.requiringTime(setup.rule(), acceptor);
        }
        if (setup.layout().roster().isOptional(sender.name())) {
            acceptor = Acceptor.skippingAbsent(options.stays(settings), acceptor);
        }
        if (settings.storage() != null) {
            acceptor = Acceptor.once(acceptor);
        }
        KeyFinder keys = KeyFinder.of(setup, options);
        Intake intake = options.action() == null
                ? adding(
                        setup,
                        options,
                        locator(setup, options, sender, keys),
                        OriginFinder.of(setup, options, send, warnings))
                : new SendAction(
                        options.action(),
                        keys,
                        new MessageHolder(settings, shared).readOptions(options),
                        setup.rule(),
                        sets,
                        outcomes);
        if (options.action() == null
                && sender.name() == null
                && !settings.mode().isBatch()) {
            intake = new ReportFailure(intake, send != null, outcomes);
        }
        DirectInlet direct = new DirectInlet(current.label, intake, sender, acceptor, dispatcher);
        // A stored message is safe once it is committed, and a send that holds no source waits for that.
        if (options.await() && settings.storage() == null) {
            return new AwaitSet(direct, options.reply(), sets, awaitingSenders);
        }
        return settings.eventTime() == null ? direct : direct.pausing(sets.silence, settings.storage() != null);
    }

    private Intake adding(
            CurrentSetup.Setup setup, SendSettings options, Locator locator, @Nullable OriginFinder origins) {
        Settings settings = setup.settings();
        MessageHolder holder = new MessageHolder(settings, shared);
        // So many messages of one key mostly belong together, as a file and its signature do, and must meet again.
        boolean isGroup = settings.mode() == Mode.COUNT && (settings.key() != null || options.key() != null);
        boolean isolates = settings.storage() == null && settings.mayBeCutAnywhere() && !isGroup;
        AddMessage single = new AddMessage(
                locator,
                origins,
                settings.storage() == null
                        ? null
                        : lateCommits.sends(settings.discardUri() != null, settings.eventTime() != null),
                holder.readOptions(options),
                // A sender that awaits its set holds its source back by itself.
                settings.holdsSources() && !options.await(),
                // A stored or latest value outlasts the acknowledgement that keeps its file in place.
                settings.storage() == null && !options.stays(settings),
                isolates ? new IsolateRetries(sets, setup.rule().isTimed()) : null,
                holder,
                setup.rule(),
                sets,
                admission);
        Intake intake = single;
        if (options.each() != null) {
            intake = new AddEachItem(options.each(), single, settings, dispatcher);
        } else if (settings.mode() == Mode.AUTO && !options.await()) {
            intake = new ShowProgress(intake);
        }
        if (settings.batch().endWithSource()) {
            intake = new EndWithSource(
                    intake, options.each() != null, settings.overlaps(), sets, dispatcher, admission, warnings);
        }
        return intake;
    }

    private Locator locator(CurrentSetup.Setup setup, SendSettings options, Sender sender, KeyFinder keys) {
        Settings settings = setup.settings();
        EntryReader reader = settings.result().reader();
        PartReader parts = settings.parts();
        if (settings.eventTime() != null) {
            return new EventLocator(keys, reader, settings.eventTime().reader());
        }
        Locator locator;
        if (settings.mode().isBatch()) {
            locator = new BatchLocator(keys, reader);
        } else if (settings.mode().hasWires()) {
            locator = new WireLocator(setup, sender.name(), keys, options.reply(), outcomes, warnings);
        } else {
            locator = new PartLocator(keys, reader, parts, outcomes);
        }
        return EndingConditions.around(locator, settings, current.name);
    }
}
