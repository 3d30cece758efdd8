package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.message.Sender;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** {@code enrich} and {@code pollEnrich}: a set of two wires. */
final class Enrichment {
    static final List<String> NAMES = List.of("original", "resource");

    private Enrichment() {}

    /** A poll that found nothing gives no resource, which counts as a timeout. */
    static Exchange combine(Combiner combiner, Exchange original, @Nullable Exchange resource) {
        String first = combiner.nameAt(0, NAMES.get(0));
        String second = combiner.nameAt(1, NAMES.get(1));
        WireList roster = combiner.roster(List.of(first, second));
        long now = Combiner.now();
        Entry own = combiner.read(original, Sender.named(first), original);
        Entry fetched = resource == null
                ? Entry.absent(second, Status.MISSING)
                : combiner.read(resource, Sender.named(second), original);
        List<Entry> entries = List.of(own.place(0, now), fetched.place(1, now));
        combiner.reply(original, StrategyStep.UNKNOWN, "", entries, roster);
        return original;
    }
}
