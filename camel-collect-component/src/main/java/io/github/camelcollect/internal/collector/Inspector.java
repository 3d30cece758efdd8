package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.outlet.Dispatcher;
import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.rule.OpenSetSummary;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Looks into a running collector, for an operator. It changes nothing and holds no message. */
public final class Inspector {
    private final CurrentSetup setup;
    private final OpenSets sets;
    private final Dispatcher dispatcher;

    Inspector(CurrentSetup setup, OpenSets sets, Dispatcher dispatcher) {
        this.setup = setup;
        this.sets = sets;
        this.dispatcher = dispatcher;
    }

    /** The name that an operator knows a set by. The passes of a loop are one exchange, so their path is part of it. */
    public static String nameOf(SetKey key) {
        return key instanceof RunKey scope && !scope.path().isEmpty() ? scope + "@" + scope.path() : key.toString();
    }

    public boolean isRunning() {
        return dispatcher.isRunning();
    }

    /** How many sets have left the store and wait for the collector's route. */
    public int waiting() {
        return dispatcher.waiting();
    }

    /** A page of the open sets, oldest first. */
    public List<OpenSetSummary> browse(int offset, int limit) {
        return setup.orNull() != null ? sets.store().browse(offset, limit, rule()::summary) : List.of();
    }

    /** The open set with this name, which is {@link TextKey#SHARED} for that of a collector that has no keys. */
    public Optional<OpenSetSummary> find(String name) {
        if (setup.orNull() == null) {
            return Optional.empty();
        }
        return summaryOf(new TextKey(name))
                .or(() -> sets.memory
                        .oldestKey(key -> key instanceof RunKey
                                && name.startsWith(key.toString())
                                && (name.equals(key.toString()) || name.equals(nameOf(key))))
                        .flatMap(this::summaryOf));
    }

    /** The time since a moment in the life of the set with this key, on the clock that the set goes by. */
    public Duration since(SetKey key, long micros) {
        return Duration.of(sets.now(key) - micros, ChronoUnit.MICROS);
    }

    private Optional<OpenSetSummary> summaryOf(SetKey key) {
        Rule rule = rule();
        JdbcStore database = sets.database();
        if (database != null && key instanceof TextKey) {
            return database.find(key.toString(), rule::summary);
        }
        return sets.memory.read(key, set -> set.open ? Optional.of(rule.summary(set)) : Optional.empty());
    }

    private Rule rule() {
        return setup.get().rule();
    }
}
