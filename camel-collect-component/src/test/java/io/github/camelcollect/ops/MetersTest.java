package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetersTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void metersFollowTheSetsAndGoWithTheContext() throws Exception {
        routes.context.getRegistry().bind("meters", registry);
        Orders.start(routes, "&onDuplicate=replace");
        Orders.pay(routes, "key-1");
        Orders.pay(routes, "key-2");
        Orders.pay(routes, "key-2");
        routes.advance(Duration.ofSeconds(3));
        Orders.pack(routes, "key-1");
        Orders.pack(routes, "key-3");
        Orders.pay(routes, "key-3");
        routes.trySend("collect:key-4", 1);

        assertThat(meter("open").gauge().value()).isEqualTo(1);
        assertThat(meter("waiting").gauge().value()).isZero();
        assertThat(meter("oldest.age").timeGauge().value(TimeUnit.SECONDS)).isEqualTo(3);
        assertThat(meter("sets").tag("outcome", "sent").functionCounter().count())
                .isEqualTo(2);
        assertThat(meter("discards").tag("reason", "replaced").functionCounter().count())
                .isEqualTo(1);
        Timer completion = meter("completion").timer();
        assertThat(completion.count()).isEqualTo(2);
        assertThat(completion.totalTime(TimeUnit.SECONDS)).isEqualTo(3);
        assertThat(meter("last.wire").tag("wire", "packed").counter().count()).isEqualTo(1);
        assertThat(meter("last.wire").tag("wire", "paid").counter().count()).isEqualTo(1);
        assertThat(registry.getMeters())
                .noneMatch(meter -> meter.getId().toString().contains("key-"));

        routes.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    private RequiredSearch meter(String name) {
        return registry.get("camel.collect." + name).tag("collector", "order");
    }
}
