package io.github.camelcollect.internal.camel;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Ordered;
import org.apache.camel.processor.idempotent.IdempotentOnCompletion;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.SynchronizationAdapter;

/** The on-completions of Camel's own that may run later than their exchange ends. camel-file is optional, so they go by name. */
public final class Completions {
    private static final String OF_FILE = "org.apache.camel.component.file.GenericFileOnCompletion";

    private Completions() {}

    /** Takes off the one that commits or rolls back a consumed file, local or remote. */
    public static List<Synchronization> takeFileCommit(Exchange exchange) {
        return take(exchange, Completions::isFileCommit);
    }

    /** Takes off those that confirm or remove the keys of {@code idempotentConsumer}. */
    public static List<Synchronization> takeIdempotentKeys(Exchange exchange) {
        return take(exchange, IdempotentOnCompletion.class::isInstance);
    }

    public static boolean consumesFiles(org.apache.camel.Consumer consumer) {
        return Stream.<Class<?>>iterate(consumer.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals("org.apache.camel.component.file.GenericFileConsumer"));
    }

    private static boolean isFileCommit(Synchronization completion) {
        return completion.getClass().getName().equals(OF_FILE);
    }

    /** Acts when this very exchange ends. */
    public static Synchronization atOwnEnd(Exchange exchange, Consumer<Exchange> action) {
        Synchronization completion = new SynchronizationAdapter() {
            @Override
            public void onDone(Exchange done) {
                action.accept(done);
            }

            @Override
            public boolean allowHandover() {
                return false;
            }

            /** As late as a source's own would run, and before the one with which FTP disconnects. */
            @Override
            public int getOrder() {
                return Ordered.LOWEST - 1;
            }
        };
        exchange.getExchangeExtension().addOnCompletion(completion);
        return completion;
    }

    /** A unit of work shows its completions only to the filter of a handover. */
    public static List<Synchronization> find(Exchange exchange, Predicate<Synchronization> wanted) {
        UnitOfWork work = exchange.getUnitOfWork();
        List<Synchronization> found = new ArrayList<>(0);
        if (work != null) {
            work.handoverSynchronization(exchange, completion -> {
                if (wanted.test(completion)) {
                    found.add(completion);
                }
                return false;
            });
        }
        return found;
    }

    private static List<Synchronization> take(Exchange exchange, Predicate<Synchronization> wanted) {
        List<Synchronization> taken = find(exchange, wanted);
        taken.forEach(completion -> exchange.getUnitOfWork().removeSynchronization(completion));
        return taken;
    }
}
