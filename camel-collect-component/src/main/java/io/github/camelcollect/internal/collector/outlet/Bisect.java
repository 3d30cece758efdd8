package io.github.camelcollect.internal.collector.outlet;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.message.result.SortBy;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The option {@code bisect}: a batch on which the route fails is tried again in halves, until only the bad messages are left.
 *
 * <pre>{@code
 * [1 2 x 4] fails    [1 2] gets through    [x 4] fails    [x] fails    [4] gets through    [x] fails again, and so is bad
 * }</pre>
 *
 * <p>While the route's target is down, every message fails. So a message is bad only if it fails both before and after another has got
 * through, and until then it is a suspect. The suspects that are left at the end fail together, as a batch does without this option.
 * They are bad all the same if nothing points to an outage: one last message of a batch whose others got through, several that end
 * their batch in that way a second time, or one that comes again alone after another set has got through.
 */
final class Bisect implements Outlet {
    private final RunRoute route;
    private final SortBy ordering;

    /** Whether a set has got through since the last one ended with suspects. */
    private volatile boolean hasRecovered;

    Bisect(RunRoute route, SortBy ordering) {
        this.route = route;
        this.ordering = ordering;
    }

    @Override
    public void deliver(Delivery batch) {
        Search search = new Search(batch);
        search.bisect(batch.set, search::end);
    }

    /** The attempts at one batch, which follow each other. */
    private final class Search {
        private final Delivery batch;
        private final Queue<ClosedSet> suspects = new ArrayDeque<>();
        private RunRoute.@Nullable RouteFailure lastFailure;
        private boolean anyThrough;

        Search(Delivery batch) {
            this.batch = batch;
        }

        void bisect(ClosedSet some, Runnable then) {
            attempt(some, () -> trySuspectsAgain(then), () -> {
                List<Entry> sorted = ordering.apply(some.entries());
                int middle = sorted.size() / 2;
                if (middle == 0) {
                    suspects.add(some);
                    then.run();
                } else {
                    bisect(
                            partOf(sorted.subList(0, middle)),
                            () -> bisect(partOf(sorted.subList(middle, sorted.size())), then));
                }
            });
        }

        void end() {
            List<Entry> left =
                    suspects.stream().flatMap(alone -> alone.entries().stream()).toList();
            boolean cameAgain =
                    left.stream().map(Entry::acknowledgement).allMatch(source -> source != null && source.isRetry());
            boolean areBad = left.size() == 1 ? anyThrough || (cameAgain && hasRecovered) : anyThrough && cameAgain;
            hasRecovered = suspects.isEmpty() && !batch.hasLosses();
            if (suspects.isEmpty() || areBad) {
                suspects.forEach(alone -> giveUp(alone, true));
            } else {
                giveUp(left.size() == batch.set.entries().size() ? batch.set : partOf(left), false);
            }
            batch.done();
        }

        private void trySuspectsAgain(Runnable then) {
            anyThrough = true;
            ClosedSet alone = suspects.poll();
            if (alone == null) {
                then.run();
            } else {
                attempt(alone, () -> trySuspectsAgain(then), () -> {
                    giveUp(alone, true);
                    trySuspectsAgain(then);
                });
            }
        }

        private void attempt(ClosedSet some, Runnable ifThrough, Runnable ifFailed) {
            AtomicBoolean ended = new AtomicBoolean();
            Consumer<RunRoute.@Nullable RouteFailure> then = failure -> {
                ended.set(true);
                lastFailure = failure == null ? lastFailure : failure;
                (failure == null ? ifThrough : ifFailed).run();
            };
            try {
                route.new Attempt(batch, batch.withOwnValues(some), then).begin();
            } catch (RuntimeException | Error unforeseen) {
                if (ended.get()) {
                    throw unforeseen;
                }
                batch.loseTo(some, unforeseen);
                ifThrough.run();
            }
        }

        private void giveUp(ClosedSet some, boolean isBad) {
            route.new Attempt(batch, some, null).giveUp(Objects.requireNonNull(lastFailure), isBad);
        }

        private ClosedSet partOf(List<Entry> some) {
            return batch.set.part(
                    some.stream().sorted(Comparator.comparingInt(Entry::index)).toList());
        }
    }
}
