package io.github.camelcollect.internal.route.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IslandsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @BeforeEach
    void startTwoWiresThatNothingFeeds() throws Exception {
        routes.start(r -> r.from("direct:unrelated").to("log:unrelated"));
        routes.start(r -> {
            r.from("direct:a").to("collect:x");
            r.from("direct:b").filter(r.body().isEqualTo("both")).to("collect:x");
            r.from("collect:x?requireAll=false").process(routes.out);
        });
    }

    @Test
    void routesThatCannotReachACollectorLeaveItsPlanAlone() throws Exception {
        CollectorLayout before = routes.collector("x").layout();

        routes.start(r -> {
            r.from("direct:other").toD("log:${body}").to("collect:y");
            r.from("collect:y?mode=count&count=1").process(routes.out);
        });
        routes.send("direct:other", 1);

        assertThat(routes.out.nextBody()).isEqualTo(List.of(1));
        assertThat(routes.collector("x").layout()).isSameAs(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachFanOutThatIsAddedLaterIsFollowed(boolean dynamic) throws Exception {
        for (String start : List.of("direct:first", "direct:second")) {
            routes.start(r -> {
                if (dynamic) {
                    r.from(start).recipientList().header("to");
                } else {
                    r.from(start).multicast().to("direct:a", "direct:b");
                }
            });

            routes.send(start, "one", "to", "direct:a,direct:b");

            assertThat(routes.out.nextBody()).isEqualTo(List.of("one"));
        }
    }
}
