package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.SendCounts;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a message, or the set of a run, is known by in the database. Neighbours share a row: offset 700 of a partition is mark 188
 * of the row for the offsets 512 to 767, and so is line 700 of a file.
 *
 * @param row its row of {@code collect_origin}, which is the same each time that it comes
 * @param log the row of its {@link SourceLog}; null if it goes by an id
 * @param place its offset in that log, or the time until which its id is kept
 * @param readSince when this node began to read that log, or else when the message came
 * @param giveBack lets the next such send of its record have this identity
 */
record Identity(UUID row, int mark, @Nullable UUID log, long place, long readSince, Runnable giveBack) {
    private static final int MARKS = 256;

    /** Each call counts as one more send of the origin's record. */
    static Identity of(KeyedSets.Context context, Origin origin, String key, List<Entry> entries) {
        String name = origin.name();
        for (Entry entry : entries) {
            // A run that failed and then succeeds has not come before.
            name = entry.status() == Status.OK
                    ? name
                    : name + "\0" + entry.index() + entry.status().name();
        }
        ReplayLog.Position position = origin.position();
        Reader reader = position == null
                ? null
                : (Reader) position.log().listenerOf(context.node(), () -> new Reader(context, position.log()));
        long offset = position == null ? 0 : position.offset();
        long readSince = reader == null ? context.database().now() : reader.since;
        long place = reader == null ? readSince + origin.keepFor() : offset;
        UUID log = reader == null ? null : reader.log;

        SendCounts counts = origin.counts();
        if (origin.place() != null) {
            ByStep byStep = new ByStep(name, origin.place().step());
            UUID first = reader == null ? byStep.firstRow(context.collector()) : reader.firstRowOf(byStep);
            UUID ofRecord = new UUID(first.getMostSignificantBits() + offset, first.getLeastSignificantBits());
            int index = origin.place().index();
            if (counts == null || counts.takeIndex(ofRecord, index - Origin.Place.WHOLE)) {
                Runnable giveBack =
                        counts == null ? () -> {} : () -> counts.giveBackIndex(ofRecord, index - Origin.Place.WHOLE);
                return index == Origin.Place.WHOLE
                        ? new Identity(
                                moved(first, offset / MARKS, -1),
                                (int) (offset % MARKS),
                                log,
                                place,
                                readSince,
                                giveBack)
                        : reader == null
                                ? new Identity(moved(first, 0, index), 0, null, place, readSince, giveBack)
                                : new Identity(
                                        moved(first, offset, index / MARKS),
                                        index % MARKS,
                                        log,
                                        place,
                                        readSince,
                                        giveBack);
            }
        }

        // Where its place is not sure, a message is the first, second or third of its record with this key and value.
        Output value = new Output()
                .text(context.collector())
                .text(name)
                .optionalText(log == null ? null : log.toString())
                .number(offset)
                .text(key);
        entries.forEach(entry -> value.bytes(context.codec().encodeValue(entry)));
        UUID first = Ids.hash(value.toBytes());
        int number = Objects.requireNonNull(counts).takeNumber(first.getMostSignificantBits());
        return new Identity(
                moved(first, 0, number),
                0,
                log,
                place,
                readSince,
                () -> counts.giveBackNumber(first.getMostSignificantBits(), number));
    }

    /** A hash is so large that counting on from it meets no other, which spares each message a hash of its own. */
    private static UUID moved(UUID hash, long byOffset, long byIndex) {
        return new UUID(hash.getMostSignificantBits() + byOffset, hash.getLeastSignificantBits() + byIndex);
    }

    /** A wire or an id, and the step that sends it. */
    private record ByStep(String name, int step) {
        UUID firstRow(String within) {
            return Ids.hash(new Output().text(within).text(name).number(step).toBytes());
        }
    }

    /** One collector's reading of a log on this node. */
    private static final class Reader implements LongConsumer {
        private final Forgetter forgetter;
        private final UUID log;
        private final long since;
        private final Map<ByStep, UUID> firstRows = new ConcurrentHashMap<>(2);

        Reader(KeyedSets.Context context, ReplayLog source) {
            forgetter = context.committer().forgetter;
            log = Ids.hash(new Output()
                    .text(context.collector())
                    .text(SourceLog.SCOPE.layout())
                    .text(source.id)
                    .toBytes());
            since = context.database().now() - TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - source.openedAt);
        }

        UUID firstRowOf(ByStep byStep) {
            UUID known = firstRows.get(byStep);
            return known != null ? known : firstRows.computeIfAbsent(byStep, unused -> byStep.firstRow(log.toString()));
        }

        @Override
        public void accept(long confirmedBelow) {
            forgetter.confirmed(log, confirmedBelow);
        }
    }
}
