package io.github.camelcollect.internal.store.jdbc;

import io.github.camelcollect.internal.engine.Entry;

/** Entries in their stored form, for a database that is not this package's own. */
public final class EntryBytes {
    private final EntryCodec codec;

    public EntryBytes(String owner, StoredTypes storedTypes) {
        codec = new EntryCodec(owner, new ValueCodec(storedTypes));
    }

    public byte[] encode(Entry entry) {
        return codec.encode(entry);
    }

    public Entry decode(byte[] bytes) {
        return codec.decode(bytes);
    }
}
