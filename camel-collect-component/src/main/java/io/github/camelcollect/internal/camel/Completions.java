package io.github.camelcollect.internal.camel;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.processor.idempotent.IdempotentOnCompletion;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.ObjectHelper;
import org.apache.camel.util.ReflectionHelper;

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

    public static boolean consumesFiles(Consumer consumer) {
        return Stream.<Class<?>>iterate(consumer.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals("org.apache.camel.component.file.GenericFileConsumer"));
    }

    public static boolean isFileCommit(Synchronization completion) {
        return completion.getClass().getName().equals(OF_FILE);
    }

    /** Unlocks a consumed file and leaves it to be read again. A rollback would move it to {@code moveFailed}. */
    public static void abortFile(Synchronization commit, Exchange exchange) throws ReflectiveOperationException {
        Object endpoint = field(commit, "endpoint");
        Object strategy = field(commit, "processStrategy");
        Method abort = Stream.of(strategy.getClass().getMethods())
                .filter(method -> method.getName().equals("abort"))
                .findFirst()
                .orElseThrow();
        ObjectHelper.invokeMethodSafe(
                abort, strategy, field(commit, "operations"), endpoint, exchange, field(commit, "file"));
        ((IdempotentRepository) ObjectHelper.invokeMethodSafe("getInProgressRepository", endpoint))
                .remove((String) field(commit, "absoluteFileName"));
    }

    private static Object field(Object owner, String name) throws NoSuchFieldException {
        return ReflectionHelper.getField(owner.getClass().getDeclaredField(name), owner);
    }

    /** A unit of work shows its completions only to the filter of a handover. */
    private static List<Synchronization> take(Exchange exchange, Predicate<Synchronization> wanted) {
        UnitOfWork work = exchange.getUnitOfWork();
        List<Synchronization> taken = new ArrayList<>(0);
        if (work != null) {
            work.handoverSynchronization(exchange, completion -> {
                if (wanted.test(completion)) {
                    taken.add(completion);
                }
                return false;
            });
            taken.forEach(work::removeSynchronization);
        }
        return taken;
    }
}
