package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;

/** How many more bytes of contents may be held. Past that, a row keeps only what an outline needs. */
final class ReadBudget {
    private long left;

    ReadBudget(long bytes) {
        left = bytes;
    }

    /** The longest content that is worth reading whole, as one of so many. */
    int shareOf(int rows) {
        return (int) Math.min(Integer.MAX_VALUE, left / rows);
    }

    EntryRow keep(EntryRow row) {
        if (row.isWhole() && row.length() <= left) {
            left -= row.length();
            return row;
        }
        return row.cutTo(EntryCodec.headOf(row.content()));
    }
}
