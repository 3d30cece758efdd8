package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Sink;
import java.util.List;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.main.Main;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CamelMainTest {
    private final Main main = new Main();
    private final Sink out = new Sink();

    @AfterEach
    void stop() {
        main.stop();
    }

    @Test
    void propertiesAreDefaultsWhereTheyAreUsed() throws Exception {
        main.bind("unreachable", new JdbcDataSource());
        main.addProperty("camel.component.collect.mode", "count");
        main.addProperty("camel.component.collect.count", "2");
        main.addProperty("camel.component.collect.on-timeout", "partial");
        main.addProperty("camel.component.collect.correlate", "${header.id}");
        start("collect:x", "collect:y?count=1");
        ProducerTemplate template = main.getCamelContext().createProducerTemplate();

        template.sendBodyAndHeader("collect:x", "a", "id", 1);
        template.sendBodyAndHeader("collect:x", "other", "id", 2);
        template.sendBodyAndHeader("collect:x", "b", "id", 1);
        template.sendBodyAndHeader("collect:y", "c", "id", 1);

        assertThat(List.of(out.nextBody(), out.nextBody())).containsExactly(List.of("a", "b"), List.of("c"));
        assertThat(HealthCheckRegistry.get(main.getCamelContext()).getCheck("collect"))
                .isPresent();
    }

    @Test
    void aDefaultMayNameABean() throws Exception {
        main.bind("dashes", AggregationStrategies.string("-"));
        main.addProperty("camel.component.collect.combine", "#dashes");
        start("collect:x?mode=count&count=2");

        List.of("a", "b")
                .forEach(body -> main.getCamelContext().createProducerTemplate().sendBody("collect:x", body));

        assertThat(out.nextBody()).isEqualTo("a-b");
    }

    @ParameterizedTest
    @CsvSource({"timeout,5x", "mode,bogus", "count,many", "maxBytes,10m", "firstIndex,one", "timout,5s"})
    void aWrongPropertyStopsStartUpThoughNoCollectorUsesIt(String name, String value) {
        main.addProperty("camel.component.collect." + name, value);

        assertThatThrownBy(this::start).hasStackTraceContaining("camel.component.collect." + name);
    }

    @ParameterizedTest
    @CsvSource({"maxBytes,10m", "maxOpenSets,4294967297"})
    void aNumberOnAnEndpointIsNotReadAsADuration(String name, String value) {
        assertThatThrownBy(() -> start("collect:x?mode=manual&" + name + "=" + value))
                .hasStackTraceContaining(name + "=" + value + " is not valid. Use a whole number");
    }

    private void start(String... collectors) {
        main.configure()
                .addLambdaRouteBuilder(builder ->
                        List.of(collectors).forEach(uri -> builder.from(uri).process(out)));
        main.start();
    }
}
