package io.github.camelcollect.internal.engine;

import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What a message ties up until its collector is done with it: bytes of the {@link MemoryBudget}, files on disk, and the
 * {@link Acknowledgement} of its source.
 *
 * <p>A hold begins with one user, and ends when the last has released it. However a message leaves, whoever has it last
 * calls {@link #release}, after {@link #fail} if it did not get through:
 *
 * <pre>{@code
 * its set leaves            Delivery, through ClosedSet.release
 * it is discarded alone     Discards
 * its send is refused       Sending
 * it is stored or folded    the store, or the rule
 * }</pre>
 */
public class Hold {
    private static final AtomicIntegerFieldUpdater<Hold> OTHER_USERS =
            AtomicIntegerFieldUpdater.newUpdater(Hold.class, "otherUsers");

    /** Besides the first; -1 once the hold has ended. */
    private volatile int otherUsers;

    private long bytes;
    private MemoryBudget.@Nullable Account account;
    private @Nullable Acknowledgement source;
    private final @Nullable Runnable cleanUp;

    public Hold(@Nullable Runnable cleanUp) {
        this.cleanUp = cleanUp;
    }

    /** Adds a user, such as a second set that has this message. False if the hold has ended. */
    public final boolean retain() {
        return addUsers(1) >= 0;
    }

    public final boolean hasOtherUsers() {
        return otherUsers > 0;
    }

    public final boolean hasEnded() {
        return otherUsers < 0;
    }

    /** A user is done. Once the hold has ended, this does nothing. */
    public final void release() {
        if (addUsers(-1) == 0) {
            if (account != null) {
                account.add(-bytes);
            }
            end();
        }
    }

    /** Has the source rolled back when the hold ends. */
    public void fail(Exception cause) {
        Acknowledgement held = source;
        if (held != null) {
            held.fail(cause);
        }
    }

    /** An estimate of the heap that this takes. */
    public final long bytes() {
        return bytes;
    }

    public final void weigh(long estimate) {
        if (account != null) {
            account.add(estimate - bytes);
        }
        bytes = estimate;
    }

    /** Counts the bytes from now on, unless they are counted already. */
    public final void chargeTo(MemoryBudget.Account payer) {
        if (account == null) {
            account = payer;
            payer.add(bytes);
        }
    }



    public final @Nullable Acknowledgement source() {
        return source;
    }

    /** Takes over one use of an acknowledgement. */
    public final void holdBack(@Nullable Acknowledgement retained) {
        source = retained;
    }

    /** Lets the source go before the hold ends, as the message is safe. */
    public final void acknowledge() {
        Acknowledgement held = source == null ? null : takeSource();
        if (held != null) {
            held.release();
        }
    }

    /** Two sets that share a message may be done with it at once. */
    private synchronized @Nullable Acknowledgement takeSource() {
        Acknowledgement held = source;
        source = null;
        return held;
    }

    /** Frees the files and shared values that the message keeps alive; null if there are none. */
    public final @Nullable Runnable cleanUp() {
        return cleanUp;
    }

    /** Whether an exchange that shows this message must keep it from ending. */
    public boolean holdsResources() {
        return cleanUp != null;
    }

    /** Releases the messages of one collector, with one write to the counters that all senders share. */
    static void releaseAll(List<Entry> entries) {
        MemoryBudget.Account payer = null;
        long freed = 0;
        for (int i = 0; i < entries.size(); i++) {
            Hold hold = entries.get(i).message();
            if (hold.releaseAlone() || hold.addUsers(-1) == 0) {
                if (hold.account != null) {
                    payer = hold.account;
                    freed += hold.bytes;
                }
                hold.end();
            }
        }
        if (payer != null) {
            payer.add(-freed);
        }
    }

    protected void end() {
        if (cleanUp != null) {
            cleanUp.run();
        }
        acknowledge();
    }

    /** Only a user can add another to a message that keeps nothing alive, so its one user has nobody to race with. */
    private boolean releaseAlone() {
        boolean alone = cleanUp == null && otherUsers == 0;
        if (alone) {
            OTHER_USERS.lazySet(this, -1);
        }
        return alone;
    }

    /** Returns how many other users there were, or -1 if the hold has ended and so stays as it is. */
    private int addUsers(int change) {
        int before = otherUsers;
        while (before >= 0 && !OTHER_USERS.compareAndSet(this, before, before + change)) {
            before = otherUsers;
        }
        return before;
    }
}
