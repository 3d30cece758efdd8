package io.github.camelcollect.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.DefaultAsyncProducer;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/**
 * A join with no options, which shows what speed is within reach. It does the work that {@code collect:} cannot leave out
 * of a plain set: it copies the headers, reads the clock, weighs each message, keeps a timer, sends the sets of a key in
 * order, and gives each its common headers and a variable. It takes one object for a message and one for a set.
 */
final class LeanJoin extends DefaultEndpoint {
    private static final int STRIPES = 64;
    private static final long BYTES_PER_STRIPE = 64L << 20;
    private static final int BYTES_PER_OBJECT = 40;

    private final Stripe[] stripes = Stream.generate(Stripe::new).limit(STRIPES).toArray(Stripe[]::new);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final @Nullable String keyHeader;
    private final int size;
    private final long timeoutMillis;
    private AsyncProcessor route = AsyncProcessorConverterHelper.convert(exchange -> {});

    /** Without a key header all messages share one batch. A timeout of zero is none. */
    LeanJoin(CamelContext context, @Nullable String keyHeader, int size, Duration timeout) {
        this.keyHeader = keyHeader;
        this.size = size;
        timeoutMillis = timeout.toMillis();
        setCamelContext(context);
        setEndpointUri("lean://join");
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        route = AsyncProcessorConverterHelper.convert(processor);
        return new DefaultConsumer(this, processor) {
            @Override
            @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
            protected void doStart() throws Exception {
                super.doStart();
                timer.scheduleWithFixedDelay(LeanJoin.this::sendOverdueSets, 100, 100, TimeUnit.MILLISECONDS);
            }

            @Override
            protected void doStop() throws Exception {
                timer.shutdownNow();
                super.doStop();
            }
        };
    }

    @Override
    public Producer createProducer() {
        return new DefaultAsyncProducer(this) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                Message message = exchange.getMessage();
                Object key = keyHeader == null ? "" : message.getHeader(keyHeader);
                Stripe stripe = stripes[((key.hashCode() * 0x9E3779B9) >>> 16) % STRIPES];
                MessageSet full = stripe.add(key, new HeldMessage(message));
                if (full != null) {
                    return send(stripe, full, callback);
                }
                callback.done(true);
                return true;
            }
        };
    }

    private void sendOverdueSets() {
        long now = System.currentTimeMillis();
        for (Stripe stripe : stripes) {
            stripe.closeOverdue(now).forEach(set -> send(stripe, set, sync -> {}));
        }
    }

    private boolean send(Stripe stripe, MessageSet set, AsyncCallback callback) {
        List<Object> bodies = new ArrayList<>(set.count);
        for (int i = 0; i < set.count; i++) {
            bodies.add(set.messages[i].body);
        }
        Exchange exchange = createExchange();
        exchange.getMessage().setBody(bodies);
        Object[] headers = set.messages[0].headers;
        for (int i = 0; i < headers.length; i += 2) {
            if (set.allHave(headers[i], headers[i + 1])) {
                exchange.getMessage().setHeader((String) headers[i], headers[i + 1]);
            }
        }
        exchange.setVariable("collect", set);
        return route.process(exchange, sync -> {
            MessageSet behind = stripe.leave(set);
            if (behind != null) {
                timer.execute(() -> send(stripe, behind, unused -> {}));
            }
            callback.done(sync);
        });
    }

    private static final class HeldMessage {
        final Object body;
        /** Names and values in turn. */
        final Object[] headers;

        final long time = System.currentTimeMillis();
        final int bytes;

        HeldMessage(Message message) {
            body = message.getBody();
            headers = new Object[2 * message.getHeaders().size()];
            int weight = BYTES_PER_OBJECT + weigh(body);
            int i = 0;
            for (Map.Entry<String, Object> header : message.getHeaders().entrySet()) {
                headers[i++] = header.getKey();
                headers[i++] = header.getValue();
                weight += weigh(header.getValue());
            }
            bytes = weight;
        }

        boolean has(Object name, Object value) {
            for (int i = 0; i < headers.length; i += 2) {
                if (headers[i].equals(name)) {
                    return Objects.equals(headers[i + 1], value);
                }
            }
            return false;
        }

        private static int weigh(Object value) {
            return BYTES_PER_OBJECT + (value instanceof String text ? text.length() : 0);
        }
    }

    private static final class MessageSet {
        final Object key;
        final HeldMessage[] messages;
        int count;
        long bytes;
        boolean closed;

        /** Whether an earlier set of its key has yet to leave the route. */
        boolean waiting;

        /** The next set of its key. */
        @Nullable
        MessageSet behind;

        /** Its neighbours among the open sets of its stripe, which share a timeout and so fall due in order of age. */
        MessageSet older = this;

        MessageSet newer = this;

        MessageSet(Object key, int size) {
            this.key = key;
            messages = new HeldMessage[size];
        }

        boolean allHave(Object name, Object value) {
            for (int i = 1; i < count; i++) {
                if (!messages[i].has(name, value)) {
                    return false;
                }
            }
            return true;
        }
    }

    /** A share of the keys, under one lock. */
    private final class Stripe {
        /** A closed set stays here while it is in the route, so that the key's next set can line up behind it. */
        private final Map<Object, MessageSet> newest = new HashMap<>();

        /** The two ends of the ring of open sets. */
        private final MessageSet ends = new MessageSet("", 0);

        private long bytes;

        /** Returns the set if this message has filled it and it may go into the route. */
        synchronized @Nullable MessageSet add(Object key, HeldMessage message) {
            if (bytes + message.bytes > BYTES_PER_STRIPE) {
                throw new IllegalStateException("The lean join is full");
            }
            MessageSet set = newest.get(key);
            if (set == null || set.closed) {
                set = open(key, set);
            }
            set.messages[set.count++] = message;
            set.bytes += message.bytes;
            bytes += message.bytes;
            return set.count == size && close(set) ? set : null;
        }

        /** Returns the sets that have timed out and may go into the route. */
        synchronized List<MessageSet> closeOverdue(long now) {
            List<MessageSet> overdue = new ArrayList<>();
            while (ends.newer.count > 0 && now - ends.newer.messages[0].time >= timeoutMillis) {
                MessageSet oldest = ends.newer;
                if (close(oldest)) {
                    overdue.add(oldest);
                }
            }
            return overdue;
        }

        /** A set is through the route. Returns the next of its key, if that was only waiting for its turn. */
        synchronized @Nullable MessageSet leave(MessageSet set) {
            bytes -= set.bytes;
            MessageSet behind = set.behind;
            if (behind == null) {
                newest.remove(set.key);
                return null;
            }
            behind.waiting = false;
            return behind.closed ? behind : null;
        }

        private MessageSet open(Object key, @Nullable MessageSet ahead) {
            MessageSet set = new MessageSet(key, size);
            newest.put(key, set);
            if (ahead != null) {
                ahead.behind = set;
                set.waiting = true;
            }
            if (timeoutMillis > 0) {
                set.older = ends.older;
                set.newer = ends;
                ends.older.newer = set;
                ends.older = set;
            }
            return set;
        }

        /** Returns whether the set may go into the route now. */
        private boolean close(MessageSet set) {
            set.closed = true;
            set.older.newer = set.newer;
            set.newer.older = set.older;
            return !set.waiting;
        }
    }
}
