package io.github.camelcollect.examples.quotes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.ops.Operations;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Camel puts Tomcat's request and response in two headers, from where the whole server can be reached. */
class HeldRequestsTest {
    private static final int ORDERS = 200;

    @Test
    void aHeldOrderTakesItsOwnBytesAndKeepsNoRequest() throws Exception {
        try (ConfigurableApplicationContext application =
                SpringApplication.run(Quotes.class, "--camel.component.collect.max-memory=1MB")) {
            CamelContext camel = application.getBean(CamelContext.class);
            CompletableFuture<Map<String, Object>> headers = new CompletableFuture<>();
            RouteBuilder.addRoutes(camel, r -> {
                r.from("platform-http:/orders").to("collect:orders").setBody(r.constant("taken"));
                r.from("collect:orders?mode=manual&headers=last")
                        .process(batch -> headers.complete(batch.getMessage().getHeaders()));
            });
            String port = application.getEnvironment().getProperty("local.server.port");
            HttpRequest order = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/orders"))
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"id\":1}"))
                    .build();
            HttpClient client = HttpClient.newHttpClient();

            for (int n = 0; n < ORDERS; n++) {
                assertThat(client.send(order, HttpResponse.BodyHandlers.ofString())
                                .statusCode())
                        .isEqualTo(200);
            }

            assertThat(Operations.of(camel).collector("orders").heldBytes()).isBetween(100L * ORDERS, 3000L * ORDERS);
            camel.createProducerTemplate().sendBody("collect:orders?action=complete", "");
            assertThat(headers.get(10, TimeUnit.SECONDS))
                    .containsEntry("CamelHttpMethod", "POST")
                    .doesNotContainKeys("CamelHttpServletRequest", "CamelHttpServletResponse");
        }
    }

    /** Camel gives an upload as the path of a temporary file. */
    @Test
    void anUploadIsCollectedAsItsContent() throws Exception {
        try (ConfigurableApplicationContext application = SpringApplication.run(Quotes.class)) {
            CompletableFuture<Object> text = new CompletableFuture<>();
            RouteBuilder.addRoutes(application.getBean(CamelContext.class), r -> {
                r.from("platform-http:/scans").to("collect:scans").setBody(r.constant("taken"));
                r.from("collect:scans?count=2&combine=string&joiner=;")
                        .process(batch -> text.complete(batch.getMessage().getBody()));
            });
            String port = application.getEnvironment().getProperty("local.server.port");

            for (String content : List.of("first", "second")) {
                HttpRequest upload = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/scans"))
                        .header("Content-Type", "multipart/form-data; boundary=cut")
                        .POST(HttpRequest.BodyPublishers.ofString(
                                "--cut\r\nContent-Disposition: form-data; name=scan; filename=scan.txt\r\n\r\n"
                                        + content + "\r\n--cut--\r\n"))
                        .build();
                HttpClient.newHttpClient().send(upload, HttpResponse.BodyHandlers.discarding());
            }

            assertThat(text.get(10, TimeUnit.SECONDS)).isEqualTo("first;second");
        }
    }
}
