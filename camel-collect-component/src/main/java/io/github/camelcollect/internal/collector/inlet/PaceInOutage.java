package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.outlet.CarriedSet;
import io.github.camelcollect.internal.collector.outlet.Outbox;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.collector.shared.Workers;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.store.Store.Acceptor;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.Exchange;

/**
 * The option {@code dataSource}, for a send that carries another collector's set. While the database is down, every such set would
 * fail as fast as it can be made, and Camel logs a stack trace for each. So after ten in a row, only one send a second is tried. The
 * others wait, and all go on as soon as the database is back.
 *
 * @param nextTurn when the next send may be tried, by {@link System#nanoTime}
 */
record PaceInOutage(Intake next, OpenSets sets, AtomicLong nextTurn) implements Intake {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int IN_A_ROW = 10;

    @Override
    public void take(Exchange exchange, Sender sender, Acceptor acceptor, Outbox outbox) {
        while (isDown() && mayWait(exchange) && !takeTurn()) {
            LockSupport.parkNanos(Workers.POLL_NANOS);
        }
        next.take(exchange, sender, acceptor, outbox);
    }

    private boolean isDown() {
        JdbcStore database = sets.database();
        return database != null && database.databaseProblem() != null;
    }

    private static boolean mayWait(Exchange exchange) {
        return CarriedSet.collectorOf(exchange) != null
                && !exchange.getContext().isStopping()
                && !Thread.currentThread().isInterrupted();
    }

    private boolean takeTurn() {
        long now = System.nanoTime();
        long turn = nextTurn.get();
        return turn <= now
                && nextTurn.compareAndSet(turn, Math.max(turn, now - (IN_A_ROW - 1) * PAUSE_NANOS) + PAUSE_NANOS);
    }
}
