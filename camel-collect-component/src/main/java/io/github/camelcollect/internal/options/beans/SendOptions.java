package io.github.camelcollect.internal.options.beans;

import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** Declares the options that belong on a {@code to}, for the catalog. Their values stay with the endpoint. */
@UriParams
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public class SendOptions {

    /**
     * The name of this wire. By default the step's id, or else its route's. Sends with the same name share one slot.
     */
    @UriParam(label = "producer")
    private @Nullable String wire;

    /** Lets the set go on without this wire when it is skipped, fails or misses the timeout. */
    @UriParam(label = "producer", defaultValue = "false")
    private @Nullable Boolean optional;

    /** Keeps this wire's slot filled, so that each message of the other wires meets its newest value. It needs a key, or correlate=none. */
    @UriParam(label = "producer", defaultValue = "false")
    private @Nullable Boolean sticky;

    /**
     * Makes the sender wait, without holding a thread, until its set has been through the collector's route, and fail
     * if that failed. With a dataSource it waits until its message is committed, which a file or a Kafka record otherwise does not.
     */
    @UriParam(label = "producer", defaultValue = "false")
    private @Nullable Boolean await;

    /** Awaits, and then gives the sender the body and headers with which the collector's route ended. */
    @UriParam(label = "producer", defaultValue = "false")
    private @Nullable Boolean reply;

    /** Sends or discards the open set of this message's key, or of every key, and adds nothing. */
    @UriParam(label = "producer", enums = "complete,reset,completeAll,resetAll")
    private @Nullable String action;

    /** The path of a list, an array or a JSON array, each item of which is added as a message of its own. */
    @UriParam(label = "producer")
    private @Nullable String each;
}
