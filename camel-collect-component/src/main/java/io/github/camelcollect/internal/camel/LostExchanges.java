package io.github.camelcollect.internal.camel;

import java.lang.ref.Cleaner;

/** Camel does not say when it drops an exchange. The garbage collector does, by finding what only that exchange referred to. */
public final class LostExchanges {

    private static final Cleaner CLEANER =
            Cleaner.create(task -> new Thread(null, task, "CollectLostExchanges", 0, false));

    private LostExchanges() {}

    /** {@code action} must not refer to {@code carried}. */
    public static Cleaner.Cleanable whenUnreachable(Object carried, Runnable action) {
        return CLEANER.register(carried, action);
    }
}
