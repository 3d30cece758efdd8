package io.github.camelcollect.internal.camel;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;

/**
 * The copies that one parallel recipient list sends.
 *
 * <p>A parallel fan-out, a split too, can return before its later copies have begun. Camel checks that all the copies sent
 * so far are back, and only then that all have been sent. If the first recipient is quick, and its thread is held up
 * between the two, the step ends while the others wait for a thread. They still run.
 */
public final class ParallelCopies {
    private final String senderId;
    private final long beganAt = System.nanoTime();
    private final BitSet indexes = new BitSet();
    private final Set<Exchange> sent = new HashSet<>();
    private final Set<Exchange> arrived = new HashSet<>();
    private int count = Integer.MAX_VALUE;

    public ParallelCopies(Exchange sender) {
        senderId = sender.getExchangeId();
    }

    /** Told of every send inside the step. Only at a copy's first are its properties sure to be this step's. */
    public synchronized void sending(Exchange copy) {
        if (senderId.equals(copy.getProperty(ExchangePropertyKey.CORRELATION_ID))
                && copy.getProperty(ExchangePropertyKey.MULTICAST_INDEX) instanceof Integer index
                && !indexes.get(index)
                && sent.add(copy)) {
            indexes.set(index);
            count = Objects.equals(copy.getProperty(ExchangePropertyKey.MULTICAST_COMPLETE), true) ? index + 1 : count;
        }
    }

    public synchronized void arrived(Exchange copy) {
        if (sent.contains(copy)) {
            arrived.add(copy);
        }
    }

    public long elapsedNanos() {
        return System.nanoTime() - beganAt;
    }

    /** Whether the step has begun to send, and not all its copies have got somewhere. */
    public synchronized boolean someAreUnderWay() {
        return !sent.isEmpty() && arrived.size() < count;
    }
}
