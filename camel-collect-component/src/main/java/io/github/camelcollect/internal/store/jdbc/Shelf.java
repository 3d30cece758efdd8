package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.codec.EntryCodec;
import io.github.camelcollect.internal.codec.Output;
import io.github.camelcollect.internal.engine.WireIds;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;

/** The rows of one collector in one layout, and what is needed to read them on this node. */
record Shelf(String collector, Layout layout, WireIds wireIds, EntryCodec codec, UUID node) {

    /** A hash, since a key may be of any length and hold any character. */
    UUID rowIdOf(String key) {
        try {
            byte[] name =
                    new Output().text(collector).text(layout.name()).text(key).toBytes();
            ByteBuffer hash =
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(name));
            return new UUID(hash.getLong(), hash.getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
