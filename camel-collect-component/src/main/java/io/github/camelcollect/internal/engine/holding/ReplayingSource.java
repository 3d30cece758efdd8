package io.github.camelcollect.internal.engine.holding;

import io.github.camelcollect.CollectException;
import org.jspecify.annotations.Nullable;

/**
 * The acknowledgement of a file or a Kafka record. Its source gives its messages again in their order, so a send need not wait until
 * its message is stored. If order 7 cannot be stored, order 8 must not be either, or it would take the payment of order 7.
 */
public interface ReplayingSource {
    ReplayLog.Position position();

    /** As {@link Acknowledgement#addUnderway}. */
    void addUnderway(int change);

    /** Whether the source has given this before, and was rolled back for a {@link RefusedException}. */
    boolean wasRefused();

    /** Rolls this back, and keeps the messages that follow it out until it has come again. */
    void rollBackFromHere(RuntimeException cause);

    /** Why this or an earlier message is to come again; null if none is. */
    @Nullable
    RuntimeException rollbackAhead();

    /** The rule has refused a message whose sender had gone on. */
    final class RefusedException extends CollectException {
        private static final long serialVersionUID = 1L;

        public RefusedException(RuntimeException why) {
            super(String.valueOf(why.getMessage()), why);
        }
    }
}
