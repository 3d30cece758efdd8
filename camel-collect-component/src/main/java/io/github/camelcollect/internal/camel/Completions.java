package io.github.camelcollect.internal.camel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.processor.idempotent.IdempotentOnCompletion;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.SynchronizationAdapter;

/** Finds, takes and adds the on-completions of an exchange. */
public final class Completions {

    private Completions() {}

    /** Takes off those that confirm or remove the keys of {@code idempotentConsumer}. */
    public static List<Synchronization> takeIdempotentKeys(Exchange exchange) {
        return take(exchange, IdempotentOnCompletion.class);
    }

    /** Acts when this very exchange ends: as late as a source's own on-completion would, and before FTP disconnects. */
    public static Synchronization atOwnEnd(Exchange exchange, Consumer<Exchange> action) {
        Synchronization completion = notHandedOver(Ordered.LOWEST - 1, action);
        exchange.getExchangeExtension().addOnCompletion(completion);
        return completion;
    }

    /** One that stays on its exchange, where a send to a queue would move it to the copy. */
    static Synchronization notHandedOver(int order, Consumer<Exchange> action) {
        return new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                action.accept(done);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }

            @Override
            public int getOrder() {
                return order;
            }
        };
    }

    /** Those of exactly this class. A unit of work shows its completions only to the filter of a handover. */
    public static <T> List<T> find(Exchange exchange, Class<? extends T> type) {
        UnitOfWork work = exchange.getUnitOfWork();
        List<T> found = new ArrayList<>(0);
        if (work != null) {
            work.handoverSynchronization(exchange, completion -> {
                if (completion.getClass() == type) {
                    found.add(type.cast(completion));
                }
                return false;
            });
        }
        return found;
    }

    public static List<Synchronization> take(Exchange exchange, Class<? extends Synchronization> type) {
        List<Synchronization> taken = find(exchange, type);
        taken.forEach(completion -> exchange.getUnitOfWork().removeSynchronization(completion));
        return taken;
    }
}
