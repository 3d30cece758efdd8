package io.github.camelcollect.examples.quotes;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class QuotesTest {
    private static ConfigurableApplicationContext application;

    @BeforeAll
    static void start() {
        application = SpringApplication.run(Quotes.class, "--quotes.deadline=3s");
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    @Test
    void threeAnswersAreMerged() throws Exception {
        assertThat(quote("tea")).isEqualTo("200 {\"cents\":450,\"inStock\":12,\"stars\":4.5}");
    }

    @Test
    void theSlowOptionalServiceIsLeftOut() throws Exception {
        assertThat(quote("pot")).isEqualTo("200 {\"cents\":450,\"inStock\":12}");
    }

    @Test
    void aFailedServiceIsNamed() throws Exception {
        assertThat(quote("urn")).startsWith("502 {\"error\":").contains("'stock'", "500");
    }

    private static String quote(String item) throws Exception {
        String port = application.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/quote/" + item))
                .build();
        HttpResponse<String> reply = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        return reply.statusCode() + " " + reply.body();
    }
}
