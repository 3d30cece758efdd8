package io.github.camelcollect.internal.store.jdbc.rows;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.UUID;

/** Numbers that no two nodes choose alike. */
public final class Ids {
    /** How the databases order ids. Rows are locked and written in this order, so that two nodes seldom deadlock. */
    public static final Comparator<UUID> ROW_ORDER =
            (one, other) -> one.getMostSignificantBits() == other.getMostSignificantBits()
                    ? Long.compareUnsigned(one.getLeastSignificantBits(), other.getLeastSignificantBits())
                    : Long.compareUnsigned(one.getMostSignificantBits(), other.getMostSignificantBits());

    private static final ThreadLocal<SplittableRandom> RANDOM =
            ThreadLocal.withInitial(() -> new SplittableRandom(new SecureRandom().nextLong()));

    private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Ids::newDigest);

    private Ids() {}

    /** A version 7 UUID. It starts with the time, so new rows land at one end of their index. */
    public static UUID next() {
        return new UUID(System.currentTimeMillis() << 16 | 0x7000 | (token() & 0xFFF), token() >>> 2 | Long.MIN_VALUE);
    }

    /** Marks one state of a row. Being random, it does not repeat when the row is deleted and made again. Never 0. */
    public static long token() {
        return RANDOM.get().nextLong(1, Long.MAX_VALUE);
    }

    /** The id of a row whose name may be of any length, and hold any bytes. */
    public static UUID hash(byte[] name) {
        ByteBuffer hash = ByteBuffer.wrap(SHA_256.get().digest(name));
        return new UUID(hash.getLong(), hash.getLong());
    }

    private static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
