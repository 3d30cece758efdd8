package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where each record says that it is, which is how a database knows one that it has stored. */
class KafkaPositionsTest {
    private final Topic topic = new Topic();
    private final AtomicLong confirmed = new AtomicLong();

    private record Seen(String log, long offset, boolean retry) {}

    @BeforeEach
    void createTopic() throws Exception {
        topic.create(1);
        topic.publish("a");
    }

    @Test
    void theNextNodeHasTheSameLog() throws Exception {
        Seen first = runUntilCommitted(1).get(0);
        topic.publish("b");

        assertThat(runUntilCommitted(2)).containsExactly(new Seen(first.log(), 1, false));
        assertThat(confirmed).hasValue(2);
    }

    @Test
    void aGroupThatIsRewoundHasAnotherLog() throws Exception {
        Seen first = runUntilCommitted(1).get(0);
        topic.rewind();

        assertBegunAnew(first);
    }

    @Test
    void aTopicThatIsMadeAnewHasAnotherLog() throws Exception {
        Seen first = runUntilCommitted(1).get(0);
        topic.makeAnew();
        topic.publish("b");

        assertBegunAnew(first);
    }

    @Test
    void aRecordWhoseSetFailedComesAgainAsARetry() throws Exception {
        topic.publish("fails once");

        List<Seen> seen = runUntilCommitted(2);

        String log = seen.get(0).log();
        assertThat(seen).containsExactly(new Seen(log, 0, false), new Seen(log, 1, false), new Seen(log, 1, true));
    }

    private void assertBegunAnew(Seen first) throws Exception {
        assertThat(runUntilCommitted(1)).singleElement().satisfies(again -> {
            assertThat(again.offset()).isEqualTo(first.offset());
            assertThat(again.log()).isNotEqualTo(first.log());
        });
    }

    private List<Seen> runUntilCommitted(long offset) throws Exception {
        List<Seen> seen = new CopyOnWriteArrayList<>();
        AtomicBoolean failed = new AtomicBoolean();
        try (CamelContext node = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(node, r -> {
                r.from(topic.uri(""))
                        .process(record -> {
                            Acknowledgement source = ExchangeAcknowledgement.of(record);
                            ReplayLog.Position position = source.position();
                            position.log().listenerOf(this, () -> confirmed::set);
                            seen.add(new Seen(position.log().id, position.offset(), source.isRetry()));
                        })
                        .to("collect:x");
                r.from("collect:x?mode=count&count=1&combine=first")
                        .filter(set ->
                                set.getMessage().getBody().toString().contains("fails once") && !failed.getAndSet(true))
                        .throwException(new IllegalStateException("the first time"));
            });
            node.start();
            topic.assertCommitted(offset);
        }
        return seen;
    }
}
