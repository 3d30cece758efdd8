package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.collector.Collector;
import io.github.camelcollect.internal.engine.LogText;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckResultBuilder;

/** Down while any collector has a problem. It is a check of readiness only, since a restart would lose open sets. */
final class CollectHealthCheck implements HealthCheck {
    private final CamelContext context;
    private volatile boolean enabled = true;

    CollectHealthCheck(CamelContext context) {
        this.context = context;
    }

    @Override
    public String getId() {
        return "collect";
    }

    @Override
    public String getGroup() {
        return "camel";
    }

    @Override
    public boolean isEnabled() {
        return enabled;
    }

    @Override
    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    @Override
    public Result call(Map<String, Object> options) {
        HealthCheckResultBuilder result = HealthCheckResultBuilder.on(this)
                .detail(CHECK_ID, getId())
                .detail(CHECK_GROUP, getGroup())
                .detail(CHECK_KIND, Kind.READINESS);
        if (!enabled) {
            return result.unknown().detail(CHECK_ENABLED, false).build();
        }
        result.detail(
                "heldBytes",
                Monitoring.collectorsOf(context).mapToLong(Collector::heldBytes).sum());
        String problems = describe(Problems::of);
        String warnings = describe(Problems::warningsOf);
        if (!problems.isEmpty()) {
            result.detail("problems", problems);
        }
        if (!warnings.isEmpty()) {
            result.detail("warnings", warnings);
        }
        String message = (problems + " " + warnings).strip();
        return (problems.isEmpty() ? result.up() : result.down())
                .message(message.isEmpty() ? null : message)
                .build();
    }

    private String describe(Function<Collector, List<String>> findings) {
        return Monitoring.collectorsOf(context)
                .flatMap(collector -> findings.apply(collector).stream()
                        .map(finding -> "collect:" + LogText.printable(collector.name()) + ": " + finding))
                .map(finding -> finding.endsWith(".") ? finding : finding + ".")
                .collect(Collectors.joining(" "));
    }
}
