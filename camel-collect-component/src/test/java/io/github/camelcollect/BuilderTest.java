package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.internal.options.beans.OptionBeans;
import io.github.camelcollect.internal.options.beans.SendOptions;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuilderTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void buildsABatch() throws Exception {
        routes.frozen().start(r -> {
            r.from("direct:in").to(Collect.to("totals"));
            r.from(Collect.from("totals").mixed(500, Duration.ofSeconds(2)).reduce("$A + payload", 0))
                    .process(routes.out);
        });
        routes.send("direct:in", 1);
        routes.send("direct:in", 2);
        routes.advance(Duration.ofSeconds(2));
        assertThat(routes.out.nextBody()).hasToString("3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "+ & % # ? ) ",
                "{{x}}",
                "}}",
                "${body}",
                "RAW(a)",
                "%20&count=9",
                "\\n",
                "\r\n",
                "é😀",
                "~text.~20",
                "#bean"
            })
    void textNeedsNoEscaping(String text) throws Exception {
        routes.start(r -> {
            r.from(Collect.from("joined").count(2).string(text)).process(routes.out);
            r.from(Collect.from("folded").count(1).reduce("$A & payload", "<" + text))
                    .process(routes.out);
        });
        routes.send("collect:joined", "a");
        routes.send("collect:joined", "b");
        assertThat(routes.out.nextBody()).isEqualTo("a" + text + "b");
        routes.send("collect:folded", ">");
        assertThat(routes.out.nextBody()).isEqualTo("<" + text + ">");
    }

    @Test
    void wiresAreFoundInToAndWireTap() throws Exception {
        routes.start(r -> {
            r.from("direct:in").multicast().to("direct:a", "direct:b", "direct:c");
            r.from("direct:a").to(Collect.to("x").wire("a & b").source("header.one"));
            r.from("direct:b").wireTap(Collect.to("x").wire("${tapped}"));
            r.from("direct:c")
                    .filter(r.constant(false))
                    .to(Collect.to("x").wire("c").optional());
            r.from(Collect.from("x").object()).process(routes.out);
        });
        routes.send("direct:in", 2, "one", 1);
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("a & b", 1, "${tapped}", 2));
    }

    @Test
    void sendsThatDifferOnlyInAnObjectStayApart() throws Exception {
        routes.start(r -> {
            r.from("direct:a").to(Collect.to("x").correlate(r.header("left")));
            r.from("direct:b").to(Collect.to("x").correlate(r.simple("${header.right}")));
            r.from(Collect.from("x").failedWhen(r.body().isNull())).process(routes.out);
        });
        routes.send("direct:b", "b", "right", 7);
        routes.send("direct:a", "a", "left", "7");
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }

    @Test
    void refusesWhatAUriWould() {
        assertThatThrownBy(() -> routes.start(
                        r -> r.from(Collect.from("x").count(2).deep()).process(routes.out)))
                .hasStackTraceContaining("Option deep is not used");
    }

    @Test
    void everyOptionHasAMethod() throws Exception {
        assertThat(optionsSetBy(Collect.from("x")))
                .containsExactlyInAnyOrderElementsOf(OptionBeans.names(CollectConfiguration.class));
        assertThat(optionsSetBy(Collect.to("x")))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                OptionBeans.names(SendOptions.class).stream(),
                                Stream.of("source", "correlate", "matchOn", "copy", "messageId"))
                        .toList());
    }

    private static Set<String> optionsSetBy(OptionHolder<?> builder) throws Exception {
        Set<String> names = new HashSet<>();
        for (Method method : builder.getClass().getMethods()) {
            boolean fluent =
                    method.getReturnType() == builder.getClass() || method.getDeclaringClass() == CollectOptions.class;
            if (fluent && !method.getName().equals("option")) {
                Object[] arguments = Stream.of(method.getParameterTypes())
                        .map(BuilderTest::sample)
                        .toArray();
                ((OptionHolder<?>) method.invoke(builder, arguments))
                        .options
                        .keySet()
                        .forEach(name -> names.add(name.replaceFirst("\\[.*", "")));
            }
        }
        assertThat(builder.options).isEmpty();
        return names;
    }

    private static Object sample(Class<?> type) {
        if (type == ZoneId.class) {
            return ZoneOffset.UTC;
        }
        if (type.isEnum()) {
            return type.getEnumConstants()[0];
        }
        if (type.isInterface() && type != List.class) {
            return Proxy.newProxyInstance(
                    BuilderTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> null);
        }
        return Map.of(
                        Class.class,
                        String.class,
                        int.class,
                        1,
                        long.class,
                        1L,
                        boolean.class,
                        true,
                        Duration.class,
                        Duration.ZERO,
                        int[].class,
                        new int[0],
                        String[].class,
                        new String[] {"a"},
                        List.class,
                        List.of("a"))
                .getOrDefault(type, "a");
    }

    @Test
    void aCollectorCanOptOutOfTheComponentsDatabase() throws Exception {
        routes.withDatabase()
                .component()
                .getConfiguration()
                .setDataSource(routes.context.getRegistry().lookupByNameAndType("db", DataSource.class));
        routes.start(r -> {
            r.from("collect:stored?count=2").process(routes.out);
            r.from("collect:typed?count=2&dataSource=None").process(routes.out);
            r.from(Collect.from("built").count(1).stats().keepNone().inMemory()).process(routes.out);
        });
        assertThat(routes.collector("stored").storage()).isNotNull();
        assertThat(routes.collector("typed").storage()).isNull();
        routes.send("collect:built", 7);
        assertThat(routes.out.nextBody().toString()).contains("sum=7");
    }
}
