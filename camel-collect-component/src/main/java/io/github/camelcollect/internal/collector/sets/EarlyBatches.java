package io.github.camelcollect.internal.collector.sets;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.store.Store;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends a batch early, for want of memory. It may be a third of the heap, a size that nobody chose, and a route that so much as
 * marshals it would need several times that. So it leaves in pieces.
 */
record EarlyBatches(CurrentSetup.Setup setup) implements Store.Change {
    private static final long PIECE_BYTES = 4 << 20;

    @Override
    public void apply(OpenSet set, long now, Effects effects) {
        setup.rule().complete(set, CompletedBy.MEMORY, now, new Effects() {
            @Override
            public void closed(ClosedSet batch) {
                piecesOf(batch).forEach(effects::closed);
            }

            @Override
            public void discarded(SetKey key, Entry entry, DiscardReason reason) {
                effects.discarded(key, entry, reason);
            }
        });
    }

    private List<ClosedSet> piecesOf(ClosedSet batch) {
        // With maxBytes the size was chosen. Where the result is written into a body, the other bodies may be gone.
        Settings settings = setup.settings();
        if (settings.rule().bounds().maxBytes() != 0
                || settings.result().writer().readsBody()) {
            return List.of(batch);
        }
        List<ClosedSet> pieces = new ArrayList<>();
        List<Entry> entries = batch.entries();
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= entries.size(); to++) {
            bytes += entries.get(to - 1).bytes();
            if (bytes >= PIECE_BYTES || to == entries.size()) {
                pieces.add(batch.part(List.copyOf(entries.subList(from, to))));
                from = to;
                bytes = 0;
            }
        }
        return pieces.size() > 1 ? pieces : List.of(batch);
    }
}
