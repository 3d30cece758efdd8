package io.github.camelcollect.examples.quotes;

import io.github.camelcollect.Collect;
import io.github.camelcollect.CollectException;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.http.base.HttpOperationFailedException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Asks three services at once for a quote, and replies with their merged JSON within a deadline. */
@SpringBootApplication(proxyBeanMethods = false)
public class Quotes extends RouteBuilder {
    private final Services services;

    public Quotes(Services services) {
        this.services = services;
    }

    @Override
    public void configure() {
        // The strategy learns of a failed service by itself. This only keeps its stack trace off the screen.
        onException(HttpOperationFailedException.class).handled(true);

        from("platform-http:/quote/{item}?httpMethodRestrict=GET")
                .onException(CollectException.class)
                .handled(true)
                .setHeader(Exchange.HTTP_RESPONSE_CODE, constant(502))
                .setBody(failed -> Map.of("error", exceptionMessage().evaluate(failed, String.class)))
                .marshal()
                .json()
                .end()
                .removeHeaders("*", "item")
                .multicast(Collect.merged().optional("reviews"))
                .parallelProcessing()
                .timeout("{{quotes.deadline}}")
                .to("direct:price", "direct:stock", "direct:reviews")
                .end()
                .removeHeaders("*")
                .marshal()
                .json();

        for (String service : List.of("price", "stock", "reviews")) {
            from("direct:" + service).to(services.url() + service);
        }
    }

    public static void main(String[] args) {
        String port = SpringApplication.run(Quotes.class, args).getEnvironment().getProperty("local.server.port");
        System.out.println("""
                Running until Ctrl-C. Try:
                  curl %1$s/tea    all three services answer
                  curl %1$s/pot    reviews is slow, and is left out at the deadline
                  curl %1$s/urn    stock fails, and the reply says so""".formatted("http://127.0.0.1:" + port + "/quote"));
    }
}
