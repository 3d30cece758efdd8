package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailureTextTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void anErrorThatFailsSeveralWiresIsGivenOnceWithItsSet() throws Exception {
        routes.start(r -> {
            r.from("direct:in")
                    .throwException(new IllegalStateException("down"))
                    .multicast()
                    .to("collect:x?wire=a", "collect:x?wire=b");
            r.from("collect:x")
                    .onException(BranchFailedException.class)
                    .handled(true)
                    .process(routes.errors)
                    .end()
                    .process(routes.out);
        });

        String id = routes.trySend("direct:in", 1).getExchangeId();

        assertThat(Sink.caughtBy(routes.errors.next()))
                .hasMessage("collect:x: in the set of exchange " + id + ", wires 'a', 'b' failed: down");
    }

    @Test
    void aCallerIsToldOfTheFirstTenFailuresAndNotOfItsOwnId() throws Exception {
        routes.start(r -> r.from("direct:in")
                .split(r.body(), Collect.array())
                .throwException(IllegalStateException.class, "bad ${body}"));
        List<Integer> parts = IntStream.range(0, 12).mapToObj(i -> i / 9).toList();

        assertThat(routes.trySend("direct:in", parts).getException())
                .hasMessageMatching("\\w+: parts '0', .*, '8' failed: bad 0; part '9' failed: bad 1; 2 more failed");
    }
}
