package io.github.camelcollect.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** An application is slow to start, so each test tells a whole story. */
class RunningApplicationTest {
    private static final String BODY = "a-secret-body";

    private final HttpClient http = HttpClient.newHttpClient();
    private ConfigurableApplicationContext application;

    @EnableAutoConfiguration
    static class Shop {
        @Bean
        LambdaRouteBuilder routes() {
            return routes -> {
                routes.from("direct:paid").routeId("paid").to("collect:order");
                routes.from("direct:packed").routeId("packed").to("collect:order");
                routes.from("collect:order?correlate=header.id").to("seda:shipped");
            };
        }
    }

    @AfterEach
    void stop() {
        application.close();
    }

    @Test
    void anOperatorSeesEverythingAndChangesOnlyOverJmx() throws Exception {
        start("management.endpoint.collect.enabled=true", "management.endpoints.access.default=unrestricted");
        send("direct:paid", "1");
        send("direct:packed", "1");
        send("direct:paid", "42/a");

        assertThat(get("collect").at("/collectors/0/wires").findValuesAsText("name"))
                .containsExactly("paid", "packed");
        assertThat(get("collect").get("diagram").asText()).contains("flowchart LR", "1 open");
        assertThat(get("collect/order").toString()).contains("42/a").doesNotContain(BODY);
        JsonNode set = get("collect/order?key=42%2Fa").at("/open/items/0");
        assertThat(set.get("progress").asText()).isEqualTo("1/2");
        assertThat(set.get("missing").toString()).isEqualTo("[\"packed\"]");
        assertThat(set.get("dueInMillis").asLong()).isBetween(3_000_000L, 3_600_000L);
        assertThat(get("collect/order?offset=1&limit=5").at("/open/items")).isEmpty();
        assertThat(call(request("collect/nobody")).statusCode()).isEqualTo(404);
        assertThat(call(request("collect/order?limit=0")).statusCode()).isEqualTo(400);

        assertThat(meter("open")).isEqualTo(1);
        assertThat(meter("sets?tag=outcome:sent")).isEqualTo(1);
        assertThat(meter("completion")).isEqualTo(1);
        assertThat(meter("last.wire?tag=wire:packed")).isEqualTo(1);

        assertThat(get("health").get("status").asText()).isEqualTo("UP");
        send("direct:paid", "43");
        assertThat(get("health").get("status").asText()).isEqualTo("DOWN");
        assertThat(get("health").toString()).contains("maxOpenSets=2");

        assertThat(post("reset", "43").statusCode()).isEqualTo(405);
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName bean = new ObjectName("org.apache.camel:context=shop,type=services,name=ManagedCollectors");
        assertThat(server.getAttribute(bean, "Collectors")).asString().contains("\"openSets\":2");
        String[] texts = {String.class.getName(), String.class.getName()};
        assertThat(server.invoke(bean, "reset", new Object[] {"order", "43"}, texts))
                .isEqualTo(true);
        await().until(() -> get("health").get("status").asText().equals("UP"));
        assertThat(server.getAttribute(bean, "Diagram")).asString().contains("1 open");
        Object[] waiting = {"order", "42/a"};
        assertThat(server.invoke(bean, "openSet", waiting, texts)).asString().contains("\"missing\":[\"packed\"]");
        assertThat(server.invoke(bean, "complete", waiting, texts)).isEqualTo(true);
        String[] paging = {String.class.getName(), "int", "int"};
        assertThat(server.invoke(bean, "openSets", new Object[] {"order", 0, 5}, paging))
                .isEqualTo("{\"total\":0,\"offset\":0,\"items\":[]}");

        application.close();
        assertThat(server.isRegistered(bean)).isFalse();
    }

    @Test
    void anApplicationCanAllowChangesOverHttp() throws Exception {
        start("management.endpoint.collect.access=unrestricted");
        send("direct:paid", "1");
        send("direct:paid", "2");

        assertThat(post("delete", "1").statusCode()).isEqualTo(400);
        assertThat(post("reset", "3").statusCode()).isEqualTo(404);
        assertThat(post("replayAll", "").body()).contains("\"replayed\":0");
        assertThat(post("reset", "1").statusCode()).isEqualTo(200);
        assertThat(post("complete", "2").statusCode()).isEqualTo(200);

        assertThat(application.getBean(ConsumerTemplate.class).receiveBody("seda:shipped", 10_000))
                .isEqualTo(List.of(BODY));
        assertThat(get("collect/order").at("/open/total").asInt(-1)).isZero();
    }

    private void start(String... properties) {
        application = new SpringApplicationBuilder(Shop.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "camel.main.name=shop",
                        "management.endpoints.web.exposure.include=collect,health,metrics",
                        "management.endpoint.health.show-details=always",
                        "camel.component.collect.timeout=1h",
                        "camel.component.collect.on-timeout=partial",
                        "camel.component.collect.max-open-sets=2",
                        // No collector here uses this one.
                        "camel.component.collect.window=5s")
                .properties(properties)
                .run();
    }

    private void send(String uri, String id) {
        application.getBean(ProducerTemplate.class).sendBodyAndHeader(uri, BODY, "id", id);
    }

    private double meter(String name) throws Exception {
        return get("metrics/camel.collect." + name).at("/measurements/0/value").asDouble();
    }

    private JsonNode get(String path) throws Exception {
        return new ObjectMapper().readTree(call(request(path)).body());
    }

    private HttpResponse<String> post(String action, String key) throws Exception {
        return call(request("collect/order")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"action\":\"" + action + "\",\"key\":\"" + key + "\"}")));
    }

    private HttpRequest.Builder request(String path) {
        String port = application.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path));
    }

    private HttpResponse<String> call(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
