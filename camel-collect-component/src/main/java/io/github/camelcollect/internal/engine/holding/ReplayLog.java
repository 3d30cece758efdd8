package io.github.camelcollect.internal.engine.holding;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Messages that a source gives again, at the same offsets, until it has confirmed them: one Kafka partition as one group reads it, or
 * one version of one file.
 */
public final class ReplayLog {
    /** The same on every node and after a restart, and different for any other log. */
    public final String id;

    /** When this process began to read the log, by {@link System#nanoTime}. */
    public final long openedAt = System.nanoTime();

    private final Map<Object, LongConsumer> listeners = new ConcurrentHashMap<>();

    /** Where a record or a file is in its log. A file is the one message of its log, at offset 0. */
    public record Position(ReplayLog log, long offset) {}

    public ReplayLog(String id) {
        this.id = id;
    }

    /** What one owner keeps about this log, made on first use. It is told of each confirmation from then on. */
    public LongConsumer listenerOf(Object owner, Supplier<LongConsumer> make) {
        LongConsumer known = listeners.get(owner);
        return known != null ? known : listeners.computeIfAbsent(owner, unused -> make.get());
    }

    /** The source has committed all below this offset, and gives it again only if someone rewinds it on purpose. */
    public void confirm(long below) {
        listeners.values().forEach(listener -> listener.accept(below));
    }
}
