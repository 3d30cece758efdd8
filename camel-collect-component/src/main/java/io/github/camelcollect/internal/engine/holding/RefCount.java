package io.github.camelcollect.internal.engine.holding;

import java.util.concurrent.atomic.AtomicInteger;

/** Runs an action when the last user of something is done with it. It begins with one user. */
public final class RefCount {
    private final AtomicInteger users = new AtomicInteger(1);
    private final Runnable atEnd;

    public RefCount(Runnable atEnd) {
        this.atEnd = atEnd;
    }

    /** Adds a user. False if it has ended. */
    public boolean retain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /** A user is done. Once it has ended, this does nothing. */
    public void release() {
        if (users.getAndUpdate(count -> Math.max(0, count - 1)) == 1) {
            atEnd.run();
        }
    }

    public boolean hasOtherUsers() {
        return users.get() > 1;
    }

    public boolean hasEnded() {
        return users.get() == 0;
    }
}
