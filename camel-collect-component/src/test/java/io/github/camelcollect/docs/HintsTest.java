package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.options.beans.OptionBeans;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.builder.AggregationStrategies;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An option of {@code aggregate()} or Node-RED is refused with advice, and a route that takes the advice starts. */
class HintsTest {
    private static final Pattern HINT =
            Pattern.compile("That name is from .+?\\. Here, (?:use (.+?)(?:, .+)?|leave it out.*)\\.$");

    private final Routes routes = new Routes();
    private final JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");

    static Stream<String> foreignOptions() throws IOException {
        List<String> ours = OptionBeans.names(CollectConfiguration.class);
        return Stream.of(
                        FromAggregateTest.optionsOfAggregate().stream(),
                        Stream.of("correlationKey", "strategyRef"),
                        FromNodeRedTest.rows().stream().flatMap(row -> row.theirCode().stream()))
                .flatMap(names -> names)
                .filter(name -> !ours.contains(name) && !name.startsWith("msg."));
    }

    @AfterEach
    void stop() {
        routes.close();
        database.dispose();
    }

    @ParameterizedTest
    @MethodSource("foreignOptions")
    void aRouteThatFollowsTheHintStarts(String option) throws Exception {
        routes.context.getRegistry().bind("db", database);
        routes.context.getRegistry().bind("pool", ForkJoinPool.commonPool());
        routes.context.getRegistry().bind("bean", AggregationStrategies.useLatest());
        routes.context.start();
        Throwable refusal = catchThrowable(() -> routes.context.getEndpoint("collect:x?" + option + "=1"));
        Matcher hint = HINT.matcher(refusal.getMessage());
        assertThat(hint.find()).as(refusal.getMessage()).isTrue();

        String advice = hint.group(1) == null ? "" : hint.group(1);
        String options = advice.contains("mode=") ? advice : ("mode=count&count=2&" + advice).replaceFirst("&$", "");
        routes.start(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?" + options).routeId("collector").process(routes.out);
        });

        assertThat(routes.context
                        .getRouteController()
                        .getRouteStatus("collector")
                        .isStarted())
                .isTrue();
    }
}
