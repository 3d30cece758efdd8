package io.github.camelcollect.internal.collector.inlet;

import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;

/** Takes the messages of one {@code to("collect:…")}. */
public interface Inlet {
    /** Takes one message, in the manner of Camel's asynchronous producers. */
    boolean send(Exchange exchange, AsyncCallback callback);
}
