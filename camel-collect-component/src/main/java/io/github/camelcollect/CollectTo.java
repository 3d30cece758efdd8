package io.github.camelcollect;

import io.github.camelcollect.internal.options.UriOptions;
import java.util.Map;
import org.apache.camel.Expression;

/** A {@code to("collect:…")} with typed options. Start with {@link Collect#to}. Each method returns a changed copy. */
public final class CollectTo extends OptionHolder<CollectTo> implements EndpointBuilder {
    private final String name;

    CollectTo(String name, Map<String, Object> options) {
        super(options, changed -> new CollectTo(name, changed));
        this.name = name;
    }

    /** Names this wire. Sends with the same name share one slot. */
    public CollectTo wire(String wire) {
        return with("wire", wire);
    }

    /** Lets the set go on without this wire when it is skipped, fails or misses the timeout. */
    public CollectTo optional() {
        return with("optional", true);
    }

    /** Keeps this wire's slot filled, so that each message of the other wires meets its newest value. */
    public CollectTo sticky() {
        return with("sticky", true);
    }

    /** Makes the sender wait until its set has been through the collector's route. */
    public CollectTo await() {
        return with("await", true);
    }

    /** Awaits, and then gives the sender the body and headers with which the collector's route ended. */
    public CollectTo reply() {
        return with("reply", true);
    }

    /** Sends or discards open sets, and adds nothing. */
    public CollectTo action(Collect.Action action) {
        return with("action", action);
    }

    /** Adds each item of the list at this path as a message of its own. */
    public CollectTo each(String path) {
        return with("each", path);
    }

    /** The path of what this wire contributes. */
    public CollectTo source(String path) {
        return with("source", path);
    }

    /** Gives this wire's messages their key; for one of several fields, put commas between them. */
    public CollectTo correlate(String expression) {
        return with("correlate", expression);
    }

    public CollectTo correlate(Expression expression) {
        return with("correlate", expression);
    }

    /** With a dataSource, gives each message an id, by which it counts once however often it comes. */
    public CollectTo messageId(String expression) {
        return with("messageId", expression);
    }

    public CollectTo messageId(Expression expression) {
        return with("messageId", expression);
    }

    /** Turn this off to hold this wire's values by reference, if nothing changes them after the send. */
    public CollectTo copy(boolean copy) {
        return with("copy", copy);
    }

    /** The fields by which this wire's records are matched. */
    public CollectTo matchOn(String... fields) {
        return with("matchOn", String.join(",", fields));
    }

    @Override
    public String getRawUri() {
        return UriOptions.write("collect:" + name, options);
    }

    @Override
    public String toString() {
        return getRawUri();
    }
}
