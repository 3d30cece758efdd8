package io.github.camelcollect.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.AsyncProcessorConverterHelper;
import org.apache.camel.support.DefaultAsyncProducer;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.support.DefaultEndpoint;

/** The least that a join behind an endpoint can do: no order, no timeouts, no headers, no limits and no failures. */
final class BareJoin extends DefaultEndpoint {
    private final Map<Object, List<Object>> open = new ConcurrentHashMap<>();
    private final int size;
    private AsyncProcessor route = AsyncProcessorConverterHelper.convert(exchange -> {});

    BareJoin(CamelContext context, int size) {
        this.size = size;
        setCamelContext(context);
        setEndpointUri("bare://join");
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        route = AsyncProcessorConverterHelper.convert(processor);
        return new DefaultConsumer(this, processor);
    }

    @Override
    public Producer createProducer() {
        return new DefaultAsyncProducer(this) {
            @Override
            public boolean process(Exchange exchange, AsyncCallback callback) {
                Exchange[] full = new Exchange[1];
                open.compute(exchange.getMessage().getHeader("id"), (key, earlier) -> {
                    List<Object> items = earlier == null ? new ArrayList<>(size) : earlier;
                    items.add(exchange.getMessage().getBody());
                    if (items.size() < size) {
                        return items;
                    }
                    full[0] = createExchange();
                    full[0].getMessage().setBody(items);
                    return null;
                });
                if (full[0] != null) {
                    return route.process(full[0], callback);
                }
                callback.done(true);
                return true;
            }
        };
    }
}
