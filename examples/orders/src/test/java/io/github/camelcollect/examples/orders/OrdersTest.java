package io.github.camelcollect.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class OrdersTest {
    @Test
    void bothLevelsAreRejoinedInOrderWithTheFailedLine() throws Exception {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((Logger) LoggerFactory.getLogger("orders")).addAppender(log);

        Orders.main(new String[0]);

        assertThat(log.list).hasSize(1);
        assertThat(log.list.get(0).getFormattedMessage()).isEqualToIgnoringWhitespace("""
                {"A-1": [
                  {"index": 0, "status": "ok", "record": {"tea": 900}, "iterationPath": "0.0"},
                  {"index": 1, "status": "ok", "record": {"cup": 1200}, "iterationPath": "0.1"}],
                 "A-2": [
                  {"index": 0, "status": "ok", "record": {"pot": 2200}, "iterationPath": "1.0"},
                  {"index": 1, "status": "error", "record": {"error": "there is no price for urn"}, "iterationPath": "1.1"},
                  {"index": 2, "status": "ok", "record": {"tea": 450}, "iterationPath": "1.2"}]}""");
    }
}
