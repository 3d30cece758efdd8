package io.github.camelcollect.examples.documents;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class DocumentsTest {
    @Test
    void eachPageTakesOneExtractorAndGetsItsScores() throws Exception {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((Logger) LoggerFactory.getLogger("page")).addAppender(log);

        Documents.main(new String[0]);

        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .satisfiesExactlyInAnyOrder(
                        page -> assertThat(page).isEqualToIgnoringWhitespace("""
                [{"line": 1, "cells": ["Tea", "4.50"], "score": 0.98},
                 {"line": 2, "cells": ["Cup", "3.00"], "score": 0.71}]"""),
                        page -> assertThat(page).isEqualToIgnoringWhitespace("""
                [{"line": 1, "text": "Dear customer,", "score": 0.93},
                 {"line": 2, "text": "Your order is on its way."}]"""));
    }
}
