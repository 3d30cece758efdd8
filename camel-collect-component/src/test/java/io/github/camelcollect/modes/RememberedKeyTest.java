package io.github.camelcollect.modes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A key that is remembered has one set, in whatever order its repeats come. */
class RememberedKeyTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase().frozen();

    private void start(String options) throws Exception {
        routes.start(r -> {
            r.from("collect:paid?wires=order,payment&correlate=header.id&rememberFor=1h" + options)
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });
    }

    @InBothStores
    void repeatsThatComeBeforeTheSetLeavesAreLateToo(String store) throws Exception {
        start("&discardUri=direct:discards" + store);

        for (String message : List.of("order 1", "order 2", "payment 1", "payment 2")) {
            routes.send("collect:paid?wire=" + message.split(" ", -1)[0], message, "id", 7);
        }

        assertThat(routes.out.nextBody()).isEqualTo(List.of("order 1", "payment 1"));
        assertThat(List.of(routes.discards.next(), routes.discards.next()))
                .extracting(late -> late.getMessage().getBody() + " " + Cases.reasonOf(late))
                .containsExactly("order 2 late", "payment 2 late");
        assertThat(routes.collector("paid").openSets()).isZero();
    }

    @InBothStores
    void withoutADiscardUriTheRepeatFailsItsSend(String store) throws Exception {
        start(store);
        routes.send("collect:paid?wire=order", "order 1", "id", 7);

        assertThat(routes.trySend("collect:paid?wire=order", "order 2", "id", 7).getException())
                .hasMessageContainingAll("late", "already has a message of this wire", "rememberFor");
    }

    @InBothStores
    void anOptionalWireThatHadNoValueStillTakesOne(String store) throws Exception {
        routes.start(r -> {
            r.from("direct:order").to("collect:x?wire=order");
            r.from("direct:tip").to("collect:x?wire=tip&optional=true&source=body.amount");
            r.from("collect:x?correlate=header.id&rememberFor=1h&discardUri=direct:discards" + store)
                    .process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });

        routes.send("direct:tip", Map.of("other", 2), "id", 7);
        routes.send("direct:tip", Map.of("amount", 5), "id", 7);
        routes.send("direct:order", "tea", "id", 7);
        routes.send("direct:tip", Map.of("other", 3), "id", 7);

        assertThat(routes.out.nextBody()).isEqualTo(List.of("tea", 5));
        assertThat(List.of(routes.discards.nextBody(), routes.discards.nextBody()))
                .containsExactly(Map.of("other", 2), Map.of("other", 3));
        assertThat(routes.discards.size()).isZero();
    }
}
