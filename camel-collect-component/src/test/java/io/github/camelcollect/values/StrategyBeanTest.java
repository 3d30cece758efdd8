package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.processor.aggregate.tarfile.TarAggregationStrategy;
import org.apache.camel.processor.aggregate.zipfile.ZipAggregationStrategy;
import org.apache.camel.support.service.ServiceSupport;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code combine=#bean} beside the same bean in {@code aggregate()}. */
public class StrategyBeanTest {
    @RegisterExtension
    final Routes routes = new Routes();

    public static final class Appender {
        public String append(String old, String next) {
            return old + "+" + next;
        }
    }

    static final class Totals extends ServiceSupport implements AggregationStrategy {
        @Override
        public Exchange aggregate(Exchange old, Exchange next) {
            Exchange result = old == null ? next : old;
            int n = next.getMessage().getBody(Integer.class);
            result.setProperty("total", result.getProperty("total", 0, Integer.class) + n);
            result.setVariable(
                    "seen", result.getVariable("seen", "", String.class) + next.getProperty(Exchange.SPLIT_INDEX));
            result.getMessage().setHeader("before", result.getProperty(Exchange.AGGREGATED_SIZE));
            result.getMessage().removeHeader("unwanted");
            return result;
        }

        @Override
        public void timeout(Exchange exchange, int index, int total, long timeout) {
            exchange.getMessage().setHeader("timedOut", List.of(index, total, timeout));
        }

        @Override
        public void onCompletion(Exchange exchange) {
            exchange.getMessage().setBody(exchange.getProperty(Exchange.AGGREGATED_COMPLETED_BY) + " " + isStarted());
        }
    }

    static Stream<Arguments> beans() {
        BiFunction<Exchange, Exchange, Object> latest =
                (old, next) -> next.getMessage().getBody();
        return Stream.of(
                Arguments.of(new Totals(), 3),
                Arguments.of(new Totals(), 9),
                Arguments.of(new Appender(), 3),
                Arguments.of(latest, 3));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("beans")
    void givesWhatAggregateGives(Object bean, int count) throws Exception {
        routes.context.getRegistry().bind("bean", bean);
        routes.frozen().start(r -> {
            r.from("direct:in").split(r.body()).setHeader("part", r.body()).to("collect:x", "direct:camel");
            r.from("direct:camel")
                    .aggregate(r.constant(1))
                    .aggregationStrategy("bean")
                    .completionSize(count)
                    .completionTimeout(500)
                    .completionTimeoutCheckerInterval(20)
                    .process(routes.errors);
            r.from("collect:x?mode=count&timeout=500&combine=#bean&count=" + count)
                    .process(routes.out);
        });
        routes.send("direct:in", List.of(1, 2, 3), "unwanted", true);
        routes.advance(Duration.ofSeconds(1));

        assertThat(stateOf(routes.out.next())).isEqualTo(stateOf(routes.errors.next()));
    }

    private static List<Object> stateOf(Exchange exchange) {
        return Arrays.asList(
                exchange.getMessage().getBody(),
                new TreeMap<>(exchange.getMessage().getHeaders()),
                exchange.getProperty("total"),
                exchange.getProperty(Exchange.AGGREGATED_SIZE),
                exchange.getVariable("seen"));
    }

    @Test
    void aStatedRuleGivesTheHeadersThatTheBeanDidNotSet() throws Exception {
        routes.context.getRegistry().bind("bean", new Totals());
        routes.start(r -> r.from("collect:x?mode=count&count=2&combine=#bean&headers=common")
                .process(routes.out));
        routes.send("collect:x", 1, "Authorization", "a", "tenant", "t");
        routes.send("collect:x", 2, "Authorization", "b", "tenant", "t");

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getHeaders()).containsOnlyKeys("tenant", "before");
        assertThat(out.getProperty("total")).isEqualTo(3);
    }

    @Test
    void aStatedRuleDoesNotBringBackAHeaderThatTheBeanRemoved() throws Exception {
        AggregationStrategy stripping = (old, next) -> {
            next.getMessage().removeHeader("Authorization");
            return next;
        };
        routes.context.getRegistry().bind("bean", stripping);
        routes.start(r -> r.from("collect:x?mode=count&count=1&combine=#bean&headers=common")
                .process(routes.out));
        routes.send("collect:x", 1, "Authorization", "a", "tenant", "t");

        assertThat(routes.out.next().getMessage().getHeaders()).containsOnlyKeys("tenant");
    }

    @Test
    void aServiceRunsAsLongAsItsRoute() throws Exception {
        Totals atEndpoint = new Totals();
        Totals inStrategy = new Totals();
        routes.start(r -> {
            r.from(Collect.from("x").count(2).combine(atEndpoint)).routeId("x").process(routes.out);
            r.from("direct:in")
                    .split(r.body(), Collect.array().combine(inStrategy))
                    .log("${exchangeId}");
        });
        routes.context.getRouteController().stopRoute("x");
        assertThat(atEndpoint.isStarted()).isFalse();
        routes.context.getRouteController().startRoute("x");
        assertThat(List.of(atEndpoint, inStrategy)).allMatch(Totals::isStarted);

        routes.context.stop();
        assertThat(List.of(atEndpoint, inStrategy)).noneMatch(Totals::isStarted);
    }

    @ParameterizedTest
    @CsvSource({"zip, '', ''", "tar, '', ''", "zip, &dataSource=#db, ''", "zip, '', &preMove=work"})
    void filesGoIntoAnArchiveUnderTheirNames(
            String format, String storage, String move, @TempDir Path inbox, @TempDir Path work) throws Exception {
        Files.writeString(inbox.resolve("a.txt"), "A");
        Files.writeString(inbox.resolve("b.txt"), "B");
        ZipAggregationStrategy zip = new ZipAggregationStrategy();
        zip.setParentDir(work.toFile());
        TarAggregationStrategy tar = new TarAggregationStrategy();
        tar.setParentDir(work.toFile());
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:archives;DB_CLOSE_DELAY=5");
        routes.context.getRegistry().bind("db", database);
        routes.context.getRegistry().bind("archive", format.equals("zip") ? zip : tar);
        routes.start(r -> {
            r.from("file:" + inbox + "?delete=true&initialDelay=0&sortBy=file:name" + move)
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2&combine=#archive" + storage)
                    .convertBodyTo(byte[].class)
                    .process(routes.out);
        });

        Map<String, String> entries = new TreeMap<>();
        try (ArchiveInputStream<?> in = new ArchiveStreamFactory()
                .createArchiveInputStream(format, new ByteArrayInputStream((byte[]) routes.out.nextBody()))) {
            for (var entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                entries.put(entry.getName(), new String(in.readAllBytes(), UTF_8));
            }
        }
        assertThat(entries).isEqualTo(Map.of("a.txt", "A", "b.txt", "B"));
        await().untilAsserted(() -> assertThat(work).isEmptyDirectory());
    }

    @Test
    void aFileReadsAsUsualAndIsGoneAfterTheRoute(@TempDir Path inbox) throws Exception {
        Files.writeString(inbox.resolve("a.txt"), "A");
        AggregationStrategy itself = (old, next) -> next;
        routes.start(r -> {
            r.from("file:" + inbox + "?delete=true&initialDelay=0").to("collect:x");
            r.from(Collect.from("x").count(1).combine(itself))
                    .setHeader("text", r.bodyAs(String.class))
                    .to("collect:next")
                    .process(routes.out);
            r.from("collect:next?mode=manual&combine=string").process(routes.errors);
        });

        Message out = routes.out.next().getMessage();
        assertThat(out.getHeader("text")).isEqualTo("A");
        await().untilAsserted(
                        () -> assertThat(((File) out.getBody()).getParentFile()).doesNotExist());
        routes.send("collect:next?action=complete", null);
        assertThat(routes.errors.nextBody()).isEqualTo("A");
    }
}
