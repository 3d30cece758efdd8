package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two collectors get the same lists, and one also gets lists whose last item its rule refuses. Those must leave no trace. */
class RefusedListTest {

    @RegisterExtension
    final Routes routes = new Routes().frozen();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count=7 | false
            count=4&correlate=body.key | false
            count=4&slide=1&correlate=body.key | false
            count=3&distinctBy=body.tag&correlate=body.key&timeout=1h | false
            mode=propertyChange&changeOn=body.tag&correlate=body.key | false
            wires=a,b,c&correlate=body.key&timeout=1h&onTimeout=partial&completionPredicate=header.never | true
            wires=a,b,c&correlate=body.key&onDuplicate=replace&onTimeout=partial&completionPredicate=header.never | true
            wires=a,b,c&correlate=body.key&mode=latest&completionPredicate=header.never | true
            """)
    void theSetsAreThoseOfTheOtherLists(String options, boolean hasWires) throws Exception {
        Map<String, List<String>> sets = new HashMap<>();
        routes.start(r -> {
            for (String name : List.of("plain", "tried")) {
                List<String> own = Collections.synchronizedList(new ArrayList<>());
                sets.put(name, own);
                r.from("collect:" + name + "?source=body.value&target=body&" + options)
                        .process(exchange -> own.add(exchange.getMessage().getBody(String.class)));
            }
        });

        Random random = new Random(7);
        for (int round = 0; round < 200; round++) {
            String send = "?each=body" + (hasWires ? "&wire=" + "abc".charAt(random.nextInt(3)) : "");
            List<Map<String, Object>> items = new ArrayList<>();
            for (int i = random.nextInt(9); i >= 0; i--) {
                items.add(Map.of("key", random.nextInt(4), "tag", random.nextInt(4), "value", round + "." + i));
            }
            if (random.nextBoolean()) {
                routes.send("collect:plain" + send, items);
                routes.send("collect:tried" + send, items);
            } else {
                items.add(Map.of("key", "other", "tag", 0));
                assertThat(routes.trySend("collect:tried" + send, items).getException())
                        .hasMessageContaining("finds nothing");
            }
            assertThat(routes.collector("tried").openSets())
                    .isEqualTo(routes.collector("plain").openSets());
            assertThat(routes.collector("tried").heldBytes())
                    .isEqualTo(routes.collector("plain").heldBytes());
        }
        routes.context.stop();

        assertThat(sets.get("tried")).isNotEmpty().containsExactlyInAnyOrderElementsOf(sets.get("plain"));
    }
}
