package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import jakarta.activation.DataHandler;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.attachment.AttachmentMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Attachments in a reply, and the rest of a body beside a target, follow the rule for headers. */
class CallersApartTest {
    @RegisterExtension
    final Routes routes = new Routes().withDatabase();

    private static void attach(Exchange exchange, String name) {
        exchange.getMessage(AttachmentMessage.class).addAttachment(name, new DataHandler("of " + name, "text/plain"));
    }

    private CompletableFuture<Exchange> call(String caller) {
        return routes.template().asyncSend("direct:" + caller, exchange -> attach(exchange, caller));
    }

    private static Set<String> attachmentsOf(CompletableFuture<Exchange> call) throws Exception {
        Exchange reply = call.get(10, TimeUnit.SECONDS);
        assertThat(reply.getException()).isNull();
        return reply.getMessage(AttachmentMessage.class).getAttachmentNames();
    }

    @ParameterizedTest
    @CsvSource({
        "mode=count&count=2, ada receipt, bo receipt",
        "mode=count&count=2&headers=none, ada receipt, bo receipt",
        "mode=count&count=2&headers=merged, ada receipt, bo receipt",
        "correlate=none, ada receipt, bo receipt",
        "correlate=none&headers=none, ada receipt, bo receipt",
        "correlate=none&headers=first, ada receipt, ada bo receipt",
        "correlate=none&headers=merged, ada bo receipt, ada bo receipt"
    })
    void aReplyHasTheCallersAttachmentsAndThoseOfTheRoute(String options, String adas, String bos) throws Exception {
        routes.start(r -> {
            r.from("direct:ada").to("collect:x?reply=true");
            r.from("direct:bo").to("collect:x?reply=true");
            r.from("collect:x?timeout=1m&" + options).process(routes.out).process(e -> attach(e, "receipt"));
        });
        var ada = call("ada");
        var bo = call("bo");

        assertThat(attachmentsOf(ada)).containsExactlyInAnyOrder(adas.split(" "));
        assertThat(attachmentsOf(bo)).containsExactlyInAnyOrder(bos.split(" "));
        assertThat(routes.out.next().getMessage(AttachmentMessage.class).getAttachmentNames())
                .contains("ada", "bo");
    }

    private Object batchOfTwoCustomers(String options) throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=2&source=body.amount" + options)
                .process(routes.out));
        routes.send("collect:x", "{\"customer\":\"ada\",\"vip\":true,\"shop\":{\"id\":1,\"till\":1},\"amount\":5}");
        routes.send("collect:x", Map.of("customer", "bo", "shop", Map.of("id", 1, "till", 2), "amount", 7));
        return routes.out.nextBody();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&dataSource=#db", "&bisect=true"})
    void theRestOfABatchIsWhatAllShare(String options) throws Exception {
        assertThat(batchOfTwoCustomers(options)).isEqualTo(Map.of("shop", Map.of("id", 1), "amount", List.of(5, 7)));
    }

    @Test
    void alsoWhereItIsFolded() throws Exception {
        assertThat(batchOfTwoCustomers("&keep=none&reduce=$A + payload&initial=0&target=body.total"))
                .isEqualTo(Map.of("shop", Map.of("id", 1), "total", 12));
    }

    @ParameterizedTest
    @CsvSource({"first, ada, true", "last, bo,", "merged, bo, true", "none,,"})
    void theRestFollowsHeaders(String headers, String customer, Boolean vip) throws Exception {
        Map<?, ?> body = (Map<?, ?>) batchOfTwoCustomers("&headers=" + headers);

        assertThat(body.get("customer")).isEqualTo(customer);
        assertThat(body.get("vip")).isEqualTo(vip);
    }

    @ParameterizedTest
    @ValueSource(strings = {"strategy", "endpoint", "folded"})
    void aSplitIsWrittenBackIntoTheMessageThatWasSplit(String way) throws Exception {
        routes.start(r -> {
            var items = r.constant(List.of("tea", "jam"));
            r.from("direct:strategy")
                    .split(items, Collect.array().target("body.items"))
                    .setBody(r.simple("${body}!"))
                    .end()
                    .process(routes.out);
            for (String name : List.of("endpoint", "folded")) {
                r.from("direct:" + name)
                        .split(items)
                        .setBody(r.simple("${body}!"))
                        .to("collect:" + name);
            }
            r.from("collect:endpoint?mode=auto&target=body.items").process(routes.out);
            r.from("collect:folded?mode=auto&target=body.items&keep=none&reduce=$append($A, payload)&initial=[]")
                    .process(routes.out);
        });
        String json = "{\"id\":7,\"items\":[]}";

        for (Object order :
                List.of(Map.of("id", 7, "items", List.of()), json, new ByteArrayInputStream(json.getBytes(UTF_8)))) {
            routes.send("direct:" + way, order);
            assertThat(routes.out.nextBody()).isEqualTo(Map.of("id", 7, "items", List.of("tea!", "jam!")));
        }
        routes.send("direct:" + way, "{\"line\":1}\n{\"line\":2}");
        assertThat(routes.out.nextBody()).isEqualTo(Map.of("items", List.of("tea!", "jam!")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"multicast", "recipients", "enrich"})
    void aStrategyWritesIntoTheCallersBody(String step) throws Exception {
        routes.start(r -> {
            var strategy = Collect.reduce("payload", 0).source("body.price").target("body.offer");
            r.from("direct:multicast").multicast(strategy).to("direct:shop");
            r.from("direct:recipients").recipientList(r.constant("direct:shop")).aggregationStrategy(strategy);
            r.from("direct:enrich").enrich("direct:shop", strategy);
            r.from("direct:shop").setBody(r.constant("{\"price\":3,\"margin\":2}"));
        });

        assertThat(routes.send("direct:" + step, Map.of("id", 7, "price", 4))
                        .getMessage()
                        .getBody())
                .isEqualTo(Map.of("id", 7, "price", 4, "offer", 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"user.name", "ch.user.name"})
    void aMapInAHeaderOrAVariableIsCopied(String path) throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .setVariable("user", r.header("user"))
                    .setProperty("user", r.header("user"))
                    .to("collect:x");
            r.from("collect:x?mode=count&count=2&initial=[]&reduce=$append($A, " + path + ")")
                    .process(routes.out);
        });
        Map<String, String> user = new HashMap<>();
        for (String name : List.of("ada", "bo")) {
            user.put("name", name);
            routes.send("direct:in", 1, "user", user);
        }

        Exchange batch = routes.out.next();
        assertThat(batch.getMessage().getBody()).isEqualTo(List.of("ada", "bo"));
        assertThat(batch.getMessage().getHeader("user")).isNull();
        assertThat(batch.getProperty("user")).isNull();
    }
}
