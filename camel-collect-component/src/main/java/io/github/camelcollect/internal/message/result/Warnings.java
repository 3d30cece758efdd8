package io.github.camelcollect.internal.message.result;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A collector's warnings, of which each kind is logged only so often. None may hold a message's body. */
public final class Warnings {
    static final String NO_KEY = "keyBy gives no key for a message, so its wire's name is used. This is logged once.";

    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);
    private static final int MAX_PER_PERIOD = 10;
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int MAX_REMEMBERED = 100;

    private final String label;
    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();
    private final Set<String> given = ConcurrentHashMap.newKeySet();

    public Warnings(String label) {
        this.label = label;
    }

    /** Warns, unless there have been many of this kind lately. Those left out are counted, and the count is logged. */
    public void limited(String kind, Supplier<String> text) {
        if (kinds.computeIfAbsent(kind, Kind::new).admits()) {
            LOG.warn("{}: {}", label, text.get());
        }
    }

    /** Warns of something in the routes, which would be as true of every later message. */
    public void once(String text) {
        if (!given.contains(text) && given.size() < MAX_REMEMBERED && given.add(text)) {
            LOG.warn("{}: {}", label, text);
        }
    }

    /** Warns of a value that a shape left out, or had to name itself. */
    public void ofShape(String text) {
        if (text.equals(NO_KEY)) {
            once(text);
        } else {
            limited("values left out", () -> text);
        }
    }

    /** Logs how many warnings have been left out and not yet told of. */
    public void flush() {
        kinds.values().forEach(Kind::tellOfLeftOut);
    }

    private final class Kind {
        private final String name;
        private long periodStart = System.nanoTime();
        private int logged;
        private long leftOut;

        Kind(String name) {
            this.name = name;
        }

        synchronized boolean admits() {
            if (System.nanoTime() - periodStart > PERIOD_NANOS) {
                tellOfLeftOut();
                periodStart = System.nanoTime();
                logged = 0;
            }
            boolean admitted = logged < MAX_PER_PERIOD;
            logged += admitted ? 1 : 0;
            leftOut += admitted ? 0 : 1;
            return admitted;
        }

        synchronized void tellOfLeftOut() {
            if (leftOut > 0) {
                LOG.warn("{}: {} more warnings about {} were not logged", label, leftOut, name);
                leftOut = 0;
            }
        }
    }
}
