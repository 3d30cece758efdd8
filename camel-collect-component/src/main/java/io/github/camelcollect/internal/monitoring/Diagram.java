package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.ops.CollectorState;
import io.github.camelcollect.ops.CollectorState.WireState;
import io.github.camelcollect.ops.SetState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The wiring as a Mermaid flowchart: triggers, through wires, to collectors. */
public final class Diagram {
    private final List<String> lines = new ArrayList<>(List.of("flowchart LR"));
    /** A collector's route is drawn as the collector, so that a chain of them is one line. */
    private final Map<String, String> nodeOfRoute = new HashMap<>();

    private Diagram() {}

    public static String of(List<CollectorState> collectors) {
        Diagram diagram = new Diagram();
        List<String> nodes = collectors.stream().map(diagram::addCollector).toList();
        for (int i = 0; i < collectors.size(); i++) {
            for (WireState wire : collectors.get(i).wires()) {
                diagram.addWire(wire, collectors.get(i), nodes.get(i));
            }
        }
        return String.join("\n    ", diagram.lines) + "\n";
    }

    private String addCollector(CollectorState collector) {
        List<String> label = new ArrayList<>(List.of(text(collector.name())));
        label.add(collector.mode() == null ? "no route" : collector.mode() + ", " + collector.correlation());
        label.add(collector.openSets() + " open, " + sum(collector.sets()) + " ended, " + sum(collector.discards())
                + " discarded");
        SetState oldest = collector.oldest();
        if (oldest != null) {
            label.add("oldest " + text(oldest.key()) + " at " + oldest.progress());
        }
        String node = addNode("[[", String.join("<br>", label), "]]");
        if (collector.route() != null) {
            nodeOfRoute.put(collector.route(), node);
        }
        return node;
    }

    private static long sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    private void addWire(WireState wire, CollectorState collector, String collectorNode) {
        String node = addNode("[", text(wire.name()) + (wire.optional() ? "<br>optional" : ""), "]");
        for (String trigger : wire.triggers()) {
            lines.add(nodeOfRoute.computeIfAbsent(trigger, route -> addNode("([", text(route), "])")) + " --> " + node);
        }
        SetState oldest = collector.oldest();
        boolean awaited = oldest != null
                && "slots".equals(collector.mode())
                && oldest.missing().contains(wire.name());
        lines.add(node + (awaited ? " -.-> " : " --> ") + collectorNode);
    }

    private String addNode(String open, String label, String close) {
        String node = "n" + lines.size();
        lines.add(node + open + '"' + label + '"' + close);
        return node;
    }

    /** Mermaid reads HTML and Markdown in a label, and some of its keywords too, so only words are left as they are. */
    private static String text(String raw) {
        return LogText.printable(raw)
                .codePoints()
                .mapToObj(point -> Character.isLetterOrDigit(point) ? Character.toString(point) : "#" + point + ";")
                .collect(Collectors.joining());
    }
}
