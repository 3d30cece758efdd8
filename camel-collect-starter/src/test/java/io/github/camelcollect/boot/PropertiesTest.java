package io.github.camelcollect.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.CollectConfiguration;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.spring.boot.CamelAutoConfiguration;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

class PropertiesTest {
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    CamelAutoConfiguration.class,
                    CollectAutoConfiguration.class,
                    CollectActuatorAutoConfiguration.class))
            .withClassLoader(new FilteredClassLoader("org.springframework.boot.actuate", "io.micrometer"))
            .withPropertyValues("camel.main.jmx-enabled=false")
            .withBean("database", DataSource.class, JdbcDataSource::new);
    private final StandardEnvironment environment = new StandardEnvironment();

    @Test
    void aWrongValueStopsAnApplicationThatHasNoCollector() {
        application
                .withPropertyValues("camel.component.collect.timeout=5x")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("camel.component.collect.timeout", "5x", "5s"));
    }

    @Test
    void theComponentsOwnOptionsAreProperties() {
        Clock clock = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
        application
                .withBean("testClock", Clock.class, () -> clock)
                .withPropertyValues(
                        "camel.component.collect.clock=#testClock",
                        "camel.component.collect.autowired-enabled=false",
                        "camel.component.collect.enabled=true")
                .run(context -> {
                    CollectComponent component =
                            context.getBean(CamelContext.class).getComponent("collect", CollectComponent.class);
                    assertThat(component.getClock()).isSameAs(clock);
                    assertThat(component.isAutowiredEnabled()).isFalse();
                });
    }

    @Test
    void eventTimeCanBeSetForAllWindows() {
        application
                .withPropertyValues(
                        "camel.component.collect.event-time=header.at",
                        "camel.component.collect.grace=1h",
                        "camel.component.collect.time-zone=Europe/Oslo",
                        "camel.component.collect.discard-uri=log:late")
                .run(context -> {
                    CamelContext camel = context.getBean(CamelContext.class);
                    List<String> days = new ArrayList<>();
                    RouteBuilder.addRoutes(camel, r -> {
                        r.from("collect:days?window=1d&combine=stats")
                                .setBody(r.simple("${variable.collect.windowStart} ${body[sum]}"))
                                .process(day -> days.add(day.getMessage().getBody(String.class)));
                        r.from("collect:rows?count=1").process(row -> days.add("a row"));
                    });
                    ProducerTemplate template = camel.createProducerTemplate();
                    template.sendBody("collect:rows", "has no time");
                    for (String at : List.of("01 10:00", "02 00:30", "01 23:59", "02 01:00")) {
                        template.sendBodyAndHeader("collect:days", "0.1", "at", "2025-06-" + at);
                    }
                    assertThat(days).containsExactly("a row", "2025-05-31T22:00:00Z 0.2");
                });
    }

    @Test
    void enabledTurnsThePropertiesOff() {
        application
                .withPropertyValues("camel.component.collect.enabled=false", "camel.component.collect.timeout=5s")
                .run(context -> assertThat(context.getBean(CamelContext.class)
                                .getComponent("collect", CollectComponent.class)
                                .getConfiguration()
                                .toMap()
                                .get("timeout"))
                        .isNull());
    }

    @Test
    void beansAreUsedOnlyWhenNamed() {
        application.run(context -> assertThat(configurationOf(context.getBean(CamelContext.class))
                        .toMap()
                        .get("dataSource"))
                .isNull());
        application
                .withPropertyValues("camel.component.collect.data-source=#database")
                .run(context -> assertThat(configurationOf(context.getBean(CamelContext.class))
                                .toMap()
                                .get("dataSource"))
                        .isSameAs(context.getBean("database")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode            | bogus     | Use one of slots, auto
            window          | -1s       | Use a duration
            max-open-sets   | many      | whole number
            count           | 0         | whole number from 1
            require-all     | yes       | true or false
            combine         | list      | Use one of array
            combine         | '#nobody' | AggregationStrategy
            correlate       | id        | constant
            target          | nowhere   | body
            reduce          | $A +      | not valid
            data-source     | '#nobody' | javax.sql.DataSource
            timout          | 5s        | There is no option
            completion-size | 5         | mode=count
            """)
    void aWrongPropertyIsNamedWithItsFix(String name, String value, String fix) {
        add(Map.of("camel.component.collect." + name, value));
        assertThatIllegalArgumentException()
                .isThrownBy(this::bind)
                .withMessageContainingAll("camel.component.collect." + name, fix);
    }

    @Test
    void aBeanNameThatYamlTookForACommentIsRefused() throws Exception {
        byte[] yaml = "camel.component.collect:\n  data-source: #dataSource\n".getBytes(StandardCharsets.UTF_8);
        new YamlPropertySourceLoader()
                .load("application.yml", new ByteArrayResource(yaml))
                .forEach(environment.getPropertySources()::addLast);
        assertThatIllegalArgumentException()
                .isThrownBy(this::bind)
                .withMessageContainingAll("camel.component.collect.data-source", "quotes");

        environment
                .getPropertySources()
                .addFirst(new MapPropertySource("profile", Map.of("camel.component.collect.data-source", "${unset:}")));
        assertThat(bind().toMap().get("dataSource")).isNull();
    }

    @Test
    void everySpellingBindsAndTheFirstSourceWins() {
        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                        Map.of(
                                "CAMEL_COMPONENT_COLLECT_MAXOPENSETS", "7",
                                "CAMEL_COMPONENT_COLLECT_MAX_SET_SIZE", "8 ",
                                "CAMEL_COMPONENT_COLLECT_DEADLINE", "")));
        add(Map.of(
                "camel.component.collect.max-open-sets", 1,
                "camel.component.collect.deadline", "1s",
                "camel.component.collect.onTimeout", "PARTIAL",
                "camel.component.collect.require_all", false,
                "camel.component.collect.correlate", "${header.id}",
                "camel.component.collect.keep-headers[0]", "a*",
                "camel.component.collect.keep-headers[1]", "b"));

        assertThat(bind())
                .extracting(
                        "maxOpenSets", "maxSetSize", "deadline", "onTimeout", "requireAll", "correlate", "keepHeaders")
                .containsExactly(7, 8, null, "PARTIAL", false, "${header.id}", "a*,b");
    }

    private void add(Map<String, Object> properties) {
        environment.getPropertySources().addLast(new MapPropertySource("test", properties));
    }

    private CollectConfiguration bind() {
        CamelContext context = new DefaultCamelContext();
        context.addComponent("collect", new CollectComponent());
        new CollectProperties(environment).applyTo((CollectComponent) context.hasComponent("collect"));
        return configurationOf(context);
    }

    private static CollectConfiguration configurationOf(CamelContext context) {
        return ((CollectComponent) context.hasComponent("collect")).getConfiguration();
    }
}
