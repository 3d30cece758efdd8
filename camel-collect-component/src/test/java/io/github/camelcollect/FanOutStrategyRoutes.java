package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Processor;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The branches that the tests of strategies fan out to. */
abstract class FanOutStrategyRoutes {
    @RegisterExtension
    final Routes routes = new Routes();

    final CountDownLatch gate = new CountDownLatch(1);
    final Processor waits =
            exchange -> assertThat(gate.await(10, TimeUnit.SECONDS)).isTrue();

    /** Holds a branch back until some other branch has been handed to the strategy. */
    CollectStrategy opensGate(CollectStrategy strategy) {
        return strategy.failedWhen(exchange -> {
            gate.countDown();
            return false;
        });
    }

    void start(LambdaRouteBuilder more) throws Exception {
        routes.start(r -> {
            more.accept(r);
            r.from("direct:a")
                    .setBody(r.constant("A"))
                    .setVariable("seen", r.constant(1))
                    .to("log:inner?level=OFF");
            r.from("direct:b").setBody(r.constant("B")).setHeader("from", r.constant("b"));
            r.from("direct:slow")
                    .process(waits)
                    .multicast()
                    .to("direct:a", "direct:b")
                    .end()
                    .setBody(r.constant("S"));
            r.from("direct:bad").throwException(new IllegalStateException("boom"));
            r.from("direct:stops").stop();
        });
    }

    Object reply(Object body, Object... headers) {
        return routes.send("direct:in", body, headers).getMessage().getBody();
    }
}
