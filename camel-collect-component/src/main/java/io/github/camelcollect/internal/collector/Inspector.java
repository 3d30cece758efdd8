package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.collector.sets.OpenSets;
import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.rule.OpenSet;
import io.github.camelcollect.internal.engine.rule.OpenSetSummary;
import io.github.camelcollect.internal.store.jdbc.JdbcStore;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Looks into a running collector, for an operator. It changes nothing and holds no message. */
public record Inspector(OpenSets sets) {

    /** The name that an operator knows a set by. The passes of a loop are one exchange, so their path is part of it. */
    public static String nameOf(SetKey key) {
        return key instanceof RunKey scope && !scope.path().isEmpty() ? scope + "@" + scope.path() : key.toString();
    }

    public boolean isRunning() {
        return sets.dispatcher.isRunning();
    }

    /** How many sets have left the store and wait for the collector's route. */
    public int waiting() {
        return sets.dispatcher.waiting();
    }

    /** A page of the open sets, oldest first. */
    public List<OpenSetSummary> browse(int offset, int limit) {
        Setup setup = sets.collector.setupOrNull();
        return setup == null ? List.of() : sets.store().browse(offset, limit, setup.rule()::summary);
    }

    /** The open set with this name, which is {@link TextKey#SHARED} for that of a collector that has no keys. */
    public Optional<OpenSetSummary> find(String name) {
        Predicate<SetKey> isNamedRun = key -> key instanceof RunKey
                && name.startsWith(key.toString())
                && (name.equals(key.toString()) || name.equals(nameOf(key)));
        return summaryOf(new TextKey(name))
                .or(() -> sets.memory.oldestKey(isNamedRun).flatMap(this::summaryOf));
    }

    /** The time since a moment in the life of the set with this key, on the clock that the set goes by. */
    public Duration since(SetKey key, long micros) {
        return Duration.of(sets.now(key) - micros, ChronoUnit.MICROS);
    }

    private Optional<OpenSetSummary> summaryOf(SetKey key) {
        Function<OpenSet, OpenSetSummary> summary = set -> sets.collector.rule().summary(set);
        JdbcStore database = sets.database();
        return database != null && key instanceof TextKey
                ? database.find(key.toString(), summary)
                : sets.memory.read(key, set -> set.open ? Optional.of(summary.apply(set)) : Optional.empty());
    }
}
