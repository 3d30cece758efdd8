package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.SendCounts;
import io.github.camelcollect.internal.store.jdbc.sql.Ids;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a message, or the set of a run, is known by in the database.
 *
 * @param id the same each time that it comes
 * @param log the row of its {@link SourceLog}; null if it goes by an id
 * @param place its offset in that log, or the time until which its id is kept
 * @param readSince when this node began to read that log, or else when the message came
 * @param giveBack lets the next such send of its record have this identity
 */
record Identity(UUID id, @Nullable UUID log, long place, long readSince, Runnable giveBack) {
    /** Each call counts as one more send of the origin's record. */
    static Identity of(KeyedSets.Context context, Origin origin, String key, List<Entry> entries) {
        long now = context.database().now();
        Output name = new Output().text(context.collector()).text(origin.name());
        // A run that failed and then succeeds has not come before.
        entries.stream()
                .filter(entry -> entry.status() != Status.OK)
                .forEach(entry -> name.number(entry.index()).text(entry.status().name()));
        ReplayLog.Position position = origin.position();
        if (position == null) {
            Runnable giveBack = addWhichSend(name, origin, key, entries, context.codec());
            return new Identity(Ids.hash(name.toBytes()), null, now + origin.keepFor(), now, giveBack);
        }
        UUID log = Ids.hash(new Output()
                .text(context.collector())
                .text(SourceLog.SCOPE.layout())
                .text(position.log().id)
                .toBytes());
        position.log().onConfirmed(log, below -> context.committer().forgetter.confirmed(log, below));
        Runnable giveBack = addWhichSend(name.id(log).number(position.offset()), origin, key, entries, context.codec());
        long readSince = now - TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - position.log().openedAt);
        return new Identity(Ids.hash(name.toBytes()), log, position.offset(), readSince, giveBack);
    }

    /** Adds what tells this from the other sends of its record: its place if that is sure, and else its value. Returns how to give that back. */
    private static Runnable addWhichSend(
            Output name, Origin origin, String key, List<Entry> entries, EntryCodec codec) {
        SendCounts counts = origin.counts();
        Origin.Place place = origin.place();
        if (place != null) {
            int start = name.size();
            ByteBuffer kind = ByteBuffer.wrap(name.number(place.step()).toBytes());
            if (counts == null || counts.takeIndex(kind, place.index() - Origin.Place.WHOLE)) {
                name.number(place.index());
                return counts == null ? () -> {} : () -> counts.giveBackIndex(kind, place.index() - Origin.Place.WHOLE);
            }
            name.truncate(start);
        }
        name.number(-1).text(key);
        entries.forEach(entry -> name.id(Ids.hash(codec.encodeValue(entry))));
        long value = Ids.hash(name.toBytes()).getMostSignificantBits();
        int number = Objects.requireNonNull(counts).takeNumber(value);
        name.number(number);
        return () -> counts.giveBackNumber(value, number);
    }
}
