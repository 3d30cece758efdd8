package io.github.camelcollect.modes;

import static io.github.camelcollect.modes.Cases.upTo;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RacingSendersTest {
    private static final int SENDERS = 6;
    private static final int EACH = 3000;

    @RegisterExtension
    final Routes routes = new Routes();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=mixed&count=37&window=1",
                "mode=mixed&count=9&window=1&correlate=header.k",
                "mode=time&window=2"
            })
    void everyMessageIsInOneSetAndEachSendersKeepTheirOrder(String options) throws Exception {
        Queue<Object> delivered = new ConcurrentLinkedQueue<>();
        routes.start(r -> r.from("collect:x?" + options)
                .process(exchange ->
                        delivered.addAll((List<?>) exchange.getMessage().getBody())));
        List<Thread> senders = upTo(SENDERS).stream()
                .map(sender -> new Thread(() ->
                        upTo(EACH).forEach(n -> routes.send("collect:x", List.of(sender, n), "k", sender % 2))))
                .toList();
        senders.forEach(Thread::start);
        for (Thread sender : senders) {
            sender.join();
        }
        routes.close();
        for (int sender : upTo(SENDERS)) {
            assertThat(delivered.stream()
                            .map(pair -> (List<?>) pair)
                            .filter(pair -> pair.get(0).equals(sender))
                            .<Object>map(pair -> pair.get(1))
                            .toList())
                    .isEqualTo(upTo(EACH));
        }
    }
}
