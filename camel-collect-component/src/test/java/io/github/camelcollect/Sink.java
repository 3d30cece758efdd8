package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/** The end of a route in a test. It keeps a copy of each exchange, which a pool cannot wipe. */
public final class Sink implements Processor {
    private final BlockingQueue<Exchange> received = new LinkedBlockingQueue<>();

    @Override
    public void process(Exchange exchange) {
        received.add(exchange.copy());
    }

    /** Waits for the next exchange. */
    public Exchange next() throws InterruptedException {
        return next("an exchange");
    }

    /** The same, saying what was awaited if it does not come. */
    public Exchange next(String awaited) throws InterruptedException {
        Exchange next = received.poll(10, TimeUnit.SECONDS);
        assertThat(next).as(awaited).isNotNull();
        return next;
    }

    public Object nextBody() throws InterruptedException {
        return next().getMessage().getBody();
    }

    public CollectedSet nextSet() throws InterruptedException {
        return setOf(next());
    }

    /** How many exchanges have come and not been taken. */
    public int size() {
        return received.size();
    }

    public static CollectedSet setOf(Exchange exchange) {
        return exchange.getVariable(CollectedSet.VARIABLE, CollectedSet.class);
    }

    public static List<String> statusesOf(Exchange exchange) {
        return setOf(exchange).getResults().stream()
                .map(CollectedSet.Result::getStatus)
                .toList();
    }

    public static Exception caughtBy(Exchange exchange) {
        return exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Exception.class);
    }
}
