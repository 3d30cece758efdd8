package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.message.LimitsReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.result.SetView;
import io.github.camelcollect.internal.options.ResultSettings;
import io.github.camelcollect.internal.options.Settings;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Reads what the options that end a set need to know of a message, such as its size for {@code maxBytes}. */
record EndingConditions(Settings settings, String collector) {
    /** What a batch keeps to find a repeat, apart from the text of its value. */
    private static final int DISTINCT_BYTES = 100;

    /** Null if none of those options is set. */
    static @Nullable EndingConditions of(Settings settings, String collector) {
        boolean any = settings.rule().bounds().maxBytes() != 0
                || settings.rule().terms() != null
                || settings.changeOn() != null
                || settings.completionPredicate() != null
                || settings.batch().distinctBy() != null;
        return any && settings.eventTime() == null ? new EndingConditions(settings, collector) : null;
    }

    Arrival addTo(Arrival arrival, MessageView message, Sender sender) {
        Entry entry = arrival.entry();
        ResultSettings result = settings.result();
        Lookup changeOn = settings.changeOn();
        BiPredicate<MessageView, SetView> completes = settings.completionPredicate();
        LimitsReader terms = settings.rule().terms();
        Arrival.Conditions conditions = new Arrival.Conditions(
                settings.rule().bounds().maxBytes() == 0 ? 0 : result.reader().sizeOf(entry, message, sender),
                changeOn == null ? null : changeOn.markedText(message),
                completes == null
                        ? null
                        : open -> completes.test(message, result.writer().view(collector, open)),
                distinctValue(entry, message),
                terms == null ? null : terms.read(message));
        return new Arrival.Described(entry, arrival.position(), arrival.count(), conditions);
    }

    private @Nullable String distinctValue(Entry entry, MessageView message) {
        Lookup distinctBy = settings.batch().distinctBy();
        if (distinctBy == null) {
            return null;
        }
        String value = KeyFinder.required(distinctBy, message, "no value to be told apart by, as distinctBy");
        entry.weigh(entry.bytes() + DISTINCT_BYTES + 2L * value.length());
        return value;
    }
}
