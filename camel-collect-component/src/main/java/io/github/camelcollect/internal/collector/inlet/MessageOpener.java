package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Acknowledgement;
import org.apache.camel.Exchange;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.engine.Mode;
import org.jspecify.annotations.Nullable;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;

/** Looks at a message as the options of its send ask: what is copied and kept of it, and whether its source waits. */
final class MessageOpener {
    private final MessageHolder holder;
    private final boolean copies; private final boolean parsesJson;
    private final boolean keepsBodies;
    private final boolean holdsSources;
    private final boolean leavesFiles;

    MessageOpener(Settings settings, WireSettings options, MessageHolder holder) {
        this.holder = holder;
        copies = options.copies(settings);
        parsesJson = settings.result().parsesJson(); keepsBodies = settings.needsBodies();
        // A sender that awaits its set holds its source back by itself.
        holdsSources = settings.holdsSources() && !options.await();
        // A stored or latest value outlasts the acknowledgement that keeps its file in place.
        leavesFiles = settings.storage() == null && settings.mode() != Mode.LATEST;
    }

    /** What the exchange's source waits for; null if it need not wait for this send. */
    @Nullable
    Acknowledgement sourceOf(Exchange exchange) {
        return holdsSources ? holder.sourceOf(exchange) : null;
    }

    MessageView open(Exchange exchange, @Nullable Acknowledgement source) {
        MessageView message = holder.weighing(new MessageView(exchange)).copying(copies).parsingJson(parsesJson);
        message.keepingBody(keepsBodies);
        message.leavingFilesOf(leavesFiles ? source : null);
        return message;
    }
}
