package io.github.camelcollect.internal.store.jdbc.lease;

import io.github.camelcollect.internal.codec.Input;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/**
 * The messages of a small set, packed into the row of the set itself. A pair then costs one row in {@code collect_key} while it is
 * open and one in {@code collect_closed} until it is delivered, and none in {@code collect_entry}. A set has all its messages in
 * one of the two places.
 */
public final class InlineRows {
    /** An open set's row is written again with each commit that changes it, so this bounds the cost of a message. */
    public static final int MAX_OPEN_BYTES = 4 << 10;

    public static final int MAX_CLOSED_BYTES = 256 << 10;

    private InlineRows() {}

    public static void write(Output out, Collection<EntryRow> rows) {
        out.number(rows.size());
        rows.forEach(row -> out.number(row.slot()).number(row.arrivedAt()).bytes(row.content()));
    }

    public static List<EntryRow> read(Input in, UUID setId) {
        List<EntryRow> rows = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            rows.add(new EntryRow(setId, in.number(), in.number(), in.bytes()));
        }
        return rows;
    }

    static void skip(Input in) {
        for (int left = in.count(); left > 0; left--) {
            in.number();
            in.number();
            in.skip(in.count());
        }
    }
}
