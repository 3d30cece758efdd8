package io.github.camelcollect;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.Callable;

/** For what only the garbage collector can tell. */
public final class Garbage {
    private Garbage() {}

    public static void collectUntil(Callable<Boolean> done) {
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(50)).until(() -> {
            System.gc();
            return done.call();
        });
    }
}
