package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.Store;
import java.util.List;

/**
 * Sends a batch early, for want of memory. It may be a third of the heap, a size that nobody chose, and a route that so much as
 * marshals it would need several times that. So it leaves in pieces.
 *
 * @param minBytes a smaller batch stays
 */
record EarlyBatches(Setup setup, long minBytes) implements Store.Change {
    private static final long PIECE_BYTES = 4 << 20;

    @Override
    public void apply(OpenSet set, long now, Effects effects) {
        if (set.heapBytes() >= minBytes) {
            setup.rule().complete(set, CompletedBy.MEMORY, now, effects.withSetsTo(batch -> cut(batch, effects)));
        }
    }

    private void cut(ClosedSet batch, Effects effects) {
        // With maxBytes the size was chosen. Where the result is written into a body, the other bodies may be gone.
        Settings settings = setup.settings();
        boolean staysWhole = settings.rule().bounds().maxBytes() != 0
                || settings.result().writer().readsBody();
        List<Entry> entries = batch.entries();
        int from = 0;
        long bytes = 0;
        for (int to = 1; to < entries.size() && !staysWhole; to++) {
            bytes += entries.get(to - 1).bytes();
            if (bytes >= PIECE_BYTES) {
                effects.closed(batch.part(List.copyOf(entries.subList(from, to))));
                from = to;
                bytes = 0;
            }
        }
        effects.closed(from == 0 ? batch : batch.part(List.copyOf(entries.subList(from, entries.size()))));
    }
}
