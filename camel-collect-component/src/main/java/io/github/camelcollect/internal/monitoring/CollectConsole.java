package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.holding.MemoryBudget;
import io.github.camelcollect.ops.CollectorState;
import io.github.camelcollect.ops.CollectorState.WireState;
import io.github.camelcollect.ops.FoundSet;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.Page;
import io.github.camelcollect.ops.ParkedSet;
import io.github.camelcollect.ops.SetState;
import io.github.camelcollect.ops.StorageState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.spi.annotations.DevConsole;
import org.apache.camel.support.console.AbstractDevConsole;
import org.apache.camel.util.TimeUtils;
import org.apache.camel.util.json.JsonObject;
import org.apache.camel.util.json.Jsoner;
import org.jspecify.annotations.Nullable;

/** The collectors in Camel's developer console. It only reads, as any link that is followed can call it. */
@DevConsole(name = "collect", displayName = "Collect", description = CollectConsole.DESCRIPTION)
public final class CollectConsole extends AbstractDevConsole {
    static final String DESCRIPTION = "Collectors, their wires, and what their open sets wait for";
    private static final int MAX_LINE_LENGTH = 1000;

    public CollectConsole() {
        super("camel", "collect", "Collect", DESCRIPTION);
    }

    @Override
    protected String doCallText(Map<String, Object> options) {
        return answer(
                () -> wantsDiagram(options)
                        ? operations().diagram()
                        : ask(options).stream().map(CollectConsole::print).collect(Collectors.joining("\n")),
                error -> error + "\n");
    }

    @Override
    protected Map<String, Object> doCallJson(Map<String, Object> options) {
        Object content = answer(
                () -> wantsDiagram(options)
                        ? Map.of("diagram", operations().diagram())
                        : Map.of("collectors", ask(options)),
                error -> Map.of("error", error));
        // Camel's callers cast every level to its own JSON types.
        return Jsoner.deserialize(Json.write(content), new JsonObject());
    }

    private List<CollectorReport> ask(Map<String, Object> options) {

        String only = text(options, "collector");
        Stream<String> names = only == null
                ? Monitoring.collectorsOf(getCamelContext()).map(collector -> collector.name())
                : Stream.of(only);
        return names.map(name -> CollectorReport.of(
                        operations(), name, text(options, "key"), number(options, "offset"), number(options, "limit")))
                .toList();
    }

    private Operations operations() {
        return Operations.of(getCamelContext());
    }

    private static <T> T answer(Supplier<T> work, Function<String, T> refusal) {
        try {
            return work.get();
        } catch (IllegalArgumentException | NoSuchElementException | CollectException e) {
            return refusal.apply(String.valueOf(e.getMessage()));
        }
    }

    private static boolean wantsDiagram(Map<String, Object> options) {
        return Boolean.parseBoolean(text(options, "diagram"));
    }

    private static @Nullable Integer number(Map<String, Object> options, String name) {
        String text = text(options, name);
        try {
            return text == null ? null : Integer.valueOf(text.strip());
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    name + "=" + LogText.printable(String.valueOf(text)) + " is not valid. Use a whole number.", e);
        }
    }

    private static @Nullable String text(Map<String, Object> options, String name) {
        return Objects.toString(options.get(name), null);
    }

    /** A collector and some of its sets, for a person to read. */
    private static String print(CollectorReport answer) {
        CollectorState collector = answer.collector();
        Page<SetState> open = answer.open();
        Page<ParkedSet> parked = answer.parked();
        List<String> lines = new ArrayList<>(List.of("collect:" + collector.name()));
        collector.problems().forEach(problem -> lines.add("  Problem: " + problem));
        collector.warnings().forEach(warning -> lines.add("  Warning: " + warning));
        if (collector.route() != null) {
            String reason = collector.correlationReason();
            lines.add("  Route: " + collector.route() + (collector.running() ? "" : " (not running)"));
            lines.add("  Mode: " + collector.mode() + ", combine: " + collector.combine());
            lines.add("  Correlation: " + collector.correlation() + (reason.isEmpty() ? "" : ", because " + reason));
            lines.add("  Delivery: " + collector.delivery() + ", because " + collector.deliveryReason());
        }
        collector.wires().forEach(wire -> lines.add("  Wire: " + describe(wire)));
        lines.add("  Ended: " + describe(collector.sets()));
        lines.add("  Discarded: " + describe(collector.discards()));
        lines.add("  Memory: " + MemoryBudget.print(collector.heldBytes()) + " of maxMemory="
                + MemoryBudget.print(collector.maxMemory()));
        lines.add("  Waiting for the route: " + collector.waitingSets());
        int shown = open.items().size();
        lines.add("  Open: " + collector.openSets() + (shown < collector.openSets() ? " (" + shown + " shown)" : ""));
        open.items().forEach(set -> lines.add("    " + describe(set)));
        StorageState storage = collector.storage();
        if (storage != null) {
            storage.otherNodes().forEach(other -> lines.add("  Another node has " + other));
            lines.add("  Stored and not yet delivered: " + storage.undelivered());
            lines.add("  Parked: " + parked.total());
            parked.items().forEach(set -> lines.add("    " + describe(set)));
        }
        List<FoundSet> found = answer.found();
        if (found != null) {
            lines.add("  With this key:" + (found.isEmpty() ? " nothing waits" : ""));
            found.forEach(set -> lines.add("    " + describe(set)));
        }
        return lines.stream()
                .map(line -> LogText.printable(line, MAX_LINE_LENGTH))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static String describe(WireState wire) {
        return wire.name()
                + (wire.optional() ? " (optional)" : "")
                + (wire.triggers().isEmpty() ? "" : ", fed by " + String.join(", ", wire.triggers()));
    }

    private static String describe(SetState set) {
        Long due = set.dueInMillis();
        return describeKey(set.key())
                + "  " + set.progress()
                + "  age " + TimeUtils.printDuration(set.ageMillis())
                + (due == null ? "" : "  due in " + TimeUtils.printDuration(due))
                + (set.queued() == 0 ? "" : "  queued " + set.queued())
                + (set.missing().isEmpty() ? "" : "  missing " + String.join(", ", set.missing()))
                + (set.failures().isEmpty() ? "" : "  failed so far " + set.failures());
    }

    private static String describe(ParkedSet set) {
        return set.id() + "  " + describeKey(set.key()) + "  size " + set.size() + "  attempts " + set.attempts() + "  "
                + set.error();
    }

    private static String describe(FoundSet set) {
        return set.status()
                + (set.id() == null ? "" : "  " + set.id() + "  attempts " + set.attempts())
                + (set.error() == null ? "" : "  " + set.error());
    }

    private static String describeKey(String key) {
        return key.isEmpty() ? "(no key)" : "'" + LogText.printable(key) + "'";
    }

    private static String describe(Map<String, Long> counts) {
        List<String> some = counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> count.getValue() + " " + count.getKey())
                .toList();
        return some.isEmpty() ? "none" : String.join(", ", some);
    }
}
