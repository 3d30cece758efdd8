package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.LimitsReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.result.SetView;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.tracking.SendContext;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Also reads what the options that end a set need to know of a message, such as its size for {@code maxBytes}. */
record EndingConditions(Locator next, Settings settings, String collector) implements Locator {
    /** What a batch keeps to find a repeat, apart from the text of its value. */
    private static final int DISTINCT_BYTES = 100;

    /** The locator itself, if none of those options is set. */
    static Locator around(Locator locator, Settings settings, String collector) {
        boolean any = settings.rule().bounds().maxBytes() != 0
                || Stream.of(
                                settings.changeOn(),
                                settings.completionPredicate(),
                                settings.batch().distinctBy(),
                                settings.rule().terms())
                        .anyMatch(Objects::nonNull);

        return any ? new EndingConditions(locator, settings, collector) : locator;
    }

    @Override
    public @Nullable SendContext runOf(Exchange exchange) {
        return next.runOf(exchange);
    }

    @Override
    public SetKey keyOf(MessageView message, @Nullable SendContext run) {
        return next.keyOf(message, run);
    }

    @Override
    public Arrival read(MessageView message, Sender sender, @Nullable SendContext run) {
        Arrival read = next.read(message, sender, run);
        Entry entry = read.entry();
        Lookup changeOn = settings.changeOn();
        BiPredicate<MessageView, SetView> completes = settings.completionPredicate();
        LimitsReader terms = settings.rule().terms();
        return new Arrival.Described(
                entry,
                read.position(),
                read.count(),
                new Arrival.Conditions(
                        settings.rule().bounds().maxBytes() == 0
                                ? 0
                                : settings.result().reader().sizeOf(entry, message, sender),
                        changeOn == null ? null : changeOn.markedText(message),
                        completes == null
                                ? null
                                : open -> completes.test(
                                        message, settings.result().writer().view(collector, open)),
                        distinctValue(entry, message),
                        terms == null ? null : terms.read(message)));
    }

    @Override
    public void added(SetKey key, Arrival arrival, @Nullable SendContext run) {
        next.added(key, arrival, run);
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
