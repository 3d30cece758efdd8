package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.options.Settings;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts up a batch that is sent early for want of memory. It may be a third of the heap, a size that nobody chose, and a
 * route that so much as marshals it would need several times that.
 */
final class EarlyBatches {
    private static final long PIECE_BYTES = 4 << 20;

    private EarlyBatches() {}

    /** The batches to send in place of this one, in order. */
    static List<ClosedSet> piecesOf(ClosedSet batch, Settings settings) {
        // Where the result is written into a body, only that of the last message may have been kept.
        if (batch.completedBy() != CompletedBy.BYTES
                || batch.remainder() != null
                || settings.overlaps()
                || settings.rule().bounds().maxBytes() != 0
                || settings.result().writer().readsBody()) {
            return List.of(batch);
        }
        List<ClosedSet> pieces = new ArrayList<>();
        List<Entry> entries = batch.entries();
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= entries.size(); to++) {
            bytes += entries.get(to - 1).message().bytes();
            if (bytes >= PIECE_BYTES || to == entries.size()) {
                pieces.add(batch.part(List.copyOf(entries.subList(from, to))));
                from = to;
                bytes = 0;
            }
        }
        return pieces.size() > 1 ? pieces : List.of(batch);
    }
}
