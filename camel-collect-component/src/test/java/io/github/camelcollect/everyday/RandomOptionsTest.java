package io.github.camelcollect.everyday;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.options.UriOptions;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.camel.ResolveEndpointFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RandomOptionsTest {
    /** Each option, after those that bring it into use. */
    private static final List<String> OPTIONS = List.of(
            "mode",
            "combine",
            "correlate",
            "timeout",
            "deadline",
            "completionPredicate",
            "sortBy",
            "descending",
            "wires",
            "onDuplicate",
            "source",
            "target",
            "countTarget",
            "keepHeaders",
            "failedWhen",
            "onFail",
            "maxOpenSets",
            "maxSetSize",
            "executorService",
            "dataSource",
            "mode=count&count",
            "mode=time&window",
            "mode=manual&maxBytes",
            "mode=auto&parts",
            "mode=propertyChange&changeOn",
            "combine=object&keyBy",
            "mode=auto&correlate=header.k&partCount=header.n&partIndex",
            "combine=string&joiner",
            "combine=bytes&joinerBytes",
            "combine=keyMatch&matchOn",
            "combine=keyMatch&match[0].on=id&match[0].lists",
            "initial=0&reduce",
            "reduce=$A&initial",
            "reduce=$A&initial=0&fixup",
            "correlate=header.k&rememberFor");

    private static final List<String> PIECES = List.of(
            "body",
            "header",
            "variable",
            "message",
            ".",
            ".",
            "a",
            "[",
            "]",
            "[0]",
            "'",
            "\"",
            "${",
            "}",
            "${body}",
            "#",
            "-",
            "0",
            "1",
            "99999999999999999999",
            "9223372036854775807",
            "s",
            "m",
            "d",
            "PT",
            ",",
            " ",
            "\\",
            "$A",
            "(",
            ")",
            "*",
            "/",
            "é",
            "\n",
            " == ",
            ":",
            "e9");

    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void anyValueIsReadOrRefusedByName() {
        routes.context.start();
        Random random = new Random(7);
        Map<String, String> unclear = new TreeMap<>();
        for (int i = 0; i < 3000; i++) {
            String options = OPTIONS.get(random.nextInt(OPTIONS.size()));
            String name = options.substring(options.lastIndexOf('&') + 1);
            StringBuilder value = new StringBuilder();
            random.ints(1 + random.nextInt(4), 0, PIECES.size()).forEach(piece -> value.append(PIECES.get(piece)));
            String typed = UriOptions.write("", Map.of("", value.toString())).substring(1);
            try {
                routes.context
                        .getEndpoint("collect:x?" + options + typed, CollectorEndpoint.class)
                        .settings();
            } catch (RuntimeException e) {
                Throwable refusal = e instanceof ResolveEndpointFailedException ? e.getCause() : e;
                String words = String.valueOf(refusal).toLowerCase(Locale.ROOT);
                if (!(refusal instanceof IllegalArgumentException)
                        || !words.contains(name.replaceFirst("\\[.*", "").toLowerCase(Locale.ROOT))) {
                    unclear.put(name, value + " gave " + refusal);
                }
            }
        }
        assertThat(unclear).isEmpty();
    }
}
