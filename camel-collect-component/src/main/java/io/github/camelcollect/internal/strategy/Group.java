package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.rule.MemorySet;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a group in {@code aggregate()}: the newest, and the group before it. Adding leaves the earlier group
 * as it was, so optimistic locking can try again from there. It is the body of the exchange, which every repository
 * keeps, and is serialized as plain bytes, which no deserialization filter refuses.
 */
final class Group implements Serializable {
    private static final long serialVersionUID = 1L;
    private static final byte[] HEADER = "\0camel-collect group 1\0".getBytes(StandardCharsets.US_ASCII);

    private final transient EntryCodec codec;
    final transient @Nullable Group earlier;
    final transient long time;

    /** Whether the newest message completed the group. */
    final transient boolean ends;

    transient volatile Arrival arrival;
    private transient volatile byte @Nullable [] encoded;

    /** These messages as a set, so that adding one need not go through them all again. Only one adder gets it. */
    private final transient AtomicReference<@Nullable MemorySet> set = new AtomicReference<>();

    Group(EntryCodec codec, @Nullable Group earlier, Arrival arrival, long time, boolean ends) {
        this.codec = codec;
        this.earlier = earlier;
        this.arrival = arrival;
        this.time = time;
        this.ends = ends;
    }

    static boolean isGroup(@Nullable Object body) {
        return body instanceof Group
                || (body instanceof byte[] bytes
                        && bytes.length > HEADER.length
                        && Arrays.equals(bytes, 0, HEADER.length, HEADER, 0, HEADER.length));
    }

    static Group read(Object body, EntryCodec codec) {
        if (body instanceof Group group) {
            return group;
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream((byte[]) body))) {
            in.skipNBytes(HEADER.length);
            Group group = null;
            do {
                byte[] entry = in.readNBytes(in.readInt());
                String change = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
                Arrival arrival = Arrival.of(codec.decode(entry), in.readInt(), in.readInt(), 0, change, null);
                group = new Group(codec, group, arrival, in.readLong(), in.readBoolean());
                group.encoded = entry;
            } while (in.available() > 0);
            return group;
        } catch (IOException e) {
            throw new CollectException("The group in the aggregation repository is damaged.", e);
        }
    }

    /** The same arrival with another entry or another predicate. */
    static Arrival like(Arrival arrival, Entry entry, @Nullable Predicate<Arrival.Preview> completes) {
        return Arrival.of(
                entry,
                arrival.position(),
                arrival.count(),
                0,
                arrival.conditions().changeValue(),
                completes);
    }

    /** The group as it was after each of its messages, from the first on. */
    Iterable<Group> history() {
        Deque<Group> history = new ArrayDeque<>();
        for (Group group = this; group != null; group = group.earlier) {
            history.push(group);
        }
        return history;
    }

    /** The group without a message that was replaced. One that holds a spool file stays, to be cleaned up. */
    @Nullable
    Group without(Entry replaced) {
        Group rest = null;
        for (Group group : history()) {
            if (group.arrival.entry() != replaced || replaced.resources() != null) {
                rest = new Group(codec, rest, group.arrival, group.time, group.ends);
                rest.encoded = group.encoded;
            }
        }
        return rest;
    }

    @Nullable
    MemorySet takeSet() {
        return set.getAndSet(null);
    }

    Group keeping(MemorySet asSet) {
        set.set(asSet);
        return this;
    }

    private Object writeReplace() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.write(HEADER);
            for (Group group : history()) {
                writeSized(out, group.encode());
                writeSized(
                        out,
                        String.valueOf(group.arrival.conditions().changeValue()).getBytes(StandardCharsets.UTF_8));
                out.writeInt(group.arrival.position());
                out.writeInt(group.arrival.count());
                out.writeLong(group.time);
                out.writeBoolean(group.ends);
            }
        }
        return bytes.toByteArray();
    }

    /** Nothing says when a stored group is done with, so its spool files go as soon as their content is stored. */
    private byte[] encode() {
        byte[] bytes = encoded;
        if (bytes == null) {
            Arrival held = arrival;
            bytes = codec.encode(held.entry());
            encoded = bytes;
            if (held.entry().resources() != null) {
                arrival = like(held, codec.decode(bytes), null);
                set.set(null);
                held.entry().release();
            }
        }
        return bytes;
    }

    private static void writeSized(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** Never a payload, since a repository may store or log this text. */
    @Override
    public String toString() {
        return "an open group of a Collect strategy";
    }
}
