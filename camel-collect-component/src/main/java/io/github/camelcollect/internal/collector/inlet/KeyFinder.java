package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectorFullException;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.tracking.SendContext;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the set that a message is for: by its key, by its run, or the one that all messages share. */
interface KeyFinder {
    /** Throws if the message has no key, or is in no {@code run} where it needs one. */
    SetKey keyOf(MessageView message, @Nullable SendContext run);

    /** A key in the {@code options} of the send comes before that of the collector. */
    static KeyFinder of(Setup setup, @Nullable SendSettings options) {
        CollectorLayout layout = setup.layout();
        Settings settings = setup.settings();
        Lookup key = options == null || options.key() == null ? settings.key() : options.key();
        if (key != null || layout.correlation() == Correlation.KEY) {
            return (message, run) -> new TextKey(required(key, message, "no key, as correlate"));
        }
        if (layout.correlation() == Correlation.SHARED) {
            return (message, run) -> TextKey.SHARED;
        }
        String noRun = whyNoRun(layout, options != null && options.action() != null);
        return (message, run) -> {
            TrackedKey tracked = run == null ? null : run.key();
            if (tracked == null) {
                throw new CollectException(noRun);
            }
            CollectorFullException refusal = tracked.refusal();
            if (refusal != null) {
                throw refusal;
            }
            return tracked;
        };
    }

    /** The text of a key, which must be there. */
    static String required(@Nullable Lookup lookup, MessageView message, String lack) {
        String text = lookup == null ? null : lookup.text(message);
        if (text == null || text.isEmpty()) {
            throw new CollectException("the message has " + lack + (lookup instanceof MessagePath ? "=" + lookup : "")
                    + " finds nothing in it. Give every message a value there.");
        }
        return text;
    }

    private static String whyNoRun(CollectorLayout layout, boolean isAction) {
        if (layout.correlation() == Correlation.SPLIT) {
            return "mode=auto rejoins a split or a loop, and this message is a part of none. "
                    + (isAction
                            ? "A split's set ends by itself, so send the action from a part, or remove it."
                            : "For parts from a broker or another product, set correlate, partIndex and partCount.");
        }
        return Objects.requireNonNullElse(
                layout.noScope(),
                "its sets are per run, and this message belongs to no run that can reach all of "
                        + layout.roster().names() + ". Send it through the route that fans out. "
                        + CollectorLayout.ADVICE);
    }
}
