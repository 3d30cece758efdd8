package io.github.camelcollect.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaOrdersTest {
    @Test
    void ordersMeetTheirPaymentsAndTheRestGoToReview(@TempDir Path directory) throws Exception {
        assertThat(KafkaOrders.run(directory, "jdbc:h2:file:" + directory.resolve("sets")))
                .containsExactly(
                        paid("A1"),
                        paid("A2"),
                        paid("A3"),
                        "review {\"order\":{\"orderId\":\"A4\",\"item\":\"lamp\"}}",
                        "review {\"payment\":{\"orderId\":\"B9\",\"amount\":40}}");
    }

    private static String paid(String id) {
        return "paid {\"order\":{\"orderId\":\"%s\",\"item\":\"lamp\"},\"payment\":{\"orderId\":\"%s\",\"amount\":40}}"
                .formatted(id, id);
    }
}
