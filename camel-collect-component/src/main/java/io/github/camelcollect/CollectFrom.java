package io.github.camelcollect;

import io.github.camelcollect.internal.options.UriOptions;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import javax.sql.DataSource;
import org.apache.camel.Expression;

/** A {@code from("collect:…")} with typed options. Start with {@link Collect#from}. */
public final class CollectFrom extends CollectOptions<CollectFrom> implements EndpointBuilder {
    private final String name;

    CollectFrom(String name, Map<String, Object> options) {
        super(options, changed -> new CollectFrom(name, changed));
        this.name = name;
    }

    /** Ends a set when every wire is accounted for. This is the default. */
    public CollectFrom slots() {
        return with("mode", "slots");
    }

    /** Makes batches of this many messages. */
    public CollectFrom count(int count) {
        return with("mode", "count", "count", count);
    }

    /** Makes batches of as many messages as the latest of them says. */
    public CollectFrom count(String expression) {
        return with("mode", "count", "count", expression);
    }

    public CollectFrom count(Expression expression) {
        return with("mode", "count", "count", expression);
    }

    /** Makes a batch of each window, with windows back to back. */
    public CollectFrom time(Duration window) {
        return with("mode", "time", "window", window);
    }

    /** Ends a batch at this many messages, or this long after its first. */
    public CollectFrom mixed(int count, Duration window) {
        return with("mode", "mixed", "count", count, "window", window);
    }

    /** The same, where each is a constant or an expression. */
    public CollectFrom mixed(String count, String window) {
        return with("mode", "mixed", "count", count, "window", window);
    }

    /** Sends the newest value of every wire, at each arrival once all have one. */
    public CollectFrom latest() {
        return with("mode", "latest");
    }

    /** With {@link #count}, sends a set every so many messages, so that sets overlap. */
    public CollectFrom slide(int messages) {
        return with("slide", messages);
    }

    /** With {@link #time}, sends a window this often, so that windows overlap. */
    public CollectFrom slide(Duration step) {
        return with("slide", step);
    }

    /** With {@link #time}, sends an empty set for a window in which nothing came. */
    public CollectFrom sendEmpty() {
        return with("sendEmpty", true);
    }

    /** Sends the batches that hold messages of a poll or a split when that ends. */
    public CollectFrom endWithSource() {
        return with("endWithSource", true);
    }

    /** Counts each value of this expression once in a batch: a repeat replaces the earlier message. */
    public CollectFrom distinctBy(String expression) {
        return with("distinctBy", expression);
    }

    public CollectFrom distinctBy(Expression expression) {
        return with("distinctBy", expression);
    }

    /** Ends a batch only by a predicate, an action or a timeout. */
    public CollectFrom manual() {
        return with("mode", "manual");
    }

    /** With {@code propertyChange} or {@code auto}, how long after its first message a set is sent. */
    public CollectFrom window(Duration window) {
        return with("window", window);
    }

    /** The same, for as long as the latest message says. */
    public CollectFrom window(String expression) {
        return with("window", expression);
    }

    public CollectFrom window(Expression expression) {
        return with("window", expression);
    }

    /** Starts windows on the UTC clock. */
    public CollectFrom alignWindow() {
        return with("alignWindow", true);
    }

    /** Makes windows and sessions go by this time of each message, and not by its arrival. */
    public CollectFrom eventTime(String expression) {
        return with("eventTime", expression);
    }

    public CollectFrom eventTime(Expression expression) {
        return with("eventTime", expression);
    }

    /** With {@link #eventTime}, how long after its end a window waits for messages that come out of order. */
    public CollectFrom grace(Duration time) {
        return with("grace", time);
    }

    /** Makes the hours and days of windows those of this zone. */
    public CollectFrom timeZone(ZoneId zone) {
        return timeZone(zone.getId());
    }

    public CollectFrom timeZone(String zone) {
        return with("timeZone", zone);
    }

    /** Lets the changing message end its set instead of opening the next. */
    public CollectFrom includeChange() {
        return with("includeChange", true);
    }

    /** The most bytes that the values of a batch may have. */
    public CollectFrom maxBytes(long bytes) {
        return with("maxBytes", bytes);
    }

    /** Gives each message its key; or {@code run} or {@code none}. */
    public CollectFrom correlate(String expression) {
        return with("correlate", expression);
    }

    public CollectFrom correlate(Expression expression) {
        return with("correlate", expression);
    }

    /** Gives up on a set, or sends a batch, after this much quiet. */
    public CollectFrom timeout(Duration quiet) {
        return with("timeout", quiet);
    }

    /** The same, for as long as the latest message says. */
    public CollectFrom timeout(String expression) {
        return with("timeout", expression);
    }

    public CollectFrom timeout(Expression expression) {
        return with("timeout", expression);
    }

    /** Gives up on a set this long after it began. */
    public CollectFrom deadline(Duration limit) {
        return with("deadline", limit);
    }

    /** The same, for as long as the latest message says. */
    public CollectFrom deadline(String expression) {
        return with("deadline", expression);
    }

    public CollectFrom deadline(Expression expression) {
        return with("deadline", expression);
    }

    /** How long a late message is known as such by its key. */
    public CollectFrom rememberFor(Duration time) {
        return with("rememberFor", time);
    }

    /** When a source such as {@code file:} is told that its message is done. */
    public CollectFrom acknowledge(Collect.Acknowledge when) {
        return with("acknowledge", when);
    }

    /** Tries a batch whose route fails again in halves, until only the bad messages are left. */
    public CollectFrom bisect() {
        return with("bisect", true);
    }

    /** Folds each message as it comes, and holds none. */
    public CollectFrom keepNone() {
        return with("keep", "none");
    }

    /** An endpoint that gets what is discarded. */
    public CollectFrom discardUri(String uri) {
        return with("discardUri", uri);
    }

    public CollectFrom maxOpenSets(int sets) {
        return with("maxOpenSets", sets);
    }

    /** Runs the route on these threads, which trades order for parallelism. */
    public CollectFrom executorService(ExecutorService threads) {
        return with("executorService", threads);
    }

    /** Keeps the sets in this PostgreSQL, MariaDB or H2 database. */
    public CollectFrom dataSource(DataSource database) {
        return with("dataSource", database);
    }

    /** Keeps the sets in memory though the component has a dataSource, as {@code dataSource=none} does. */
    public CollectFrom inMemory() {
        return with("dataSource", "none");
    }

    /** How often a stored set whose route fails is delivered again. */
    public CollectFrom maxRedeliveries(int times) {
        return with("maxRedeliveries", times);
    }

    /** With a dataSource, gives each message an id, by which it counts once however often it comes. */
    public CollectFrom messageId(String expression) {
        return with("messageId", expression);
    }

    public CollectFrom messageId(Expression expression) {
        return with("messageId", expression);
    }

    /** How long the id of a stored message is kept. */
    public CollectFrom rememberIdsFor(Duration time) {
        return with("rememberIdsFor", time);
    }

    /** How long a node may be silent before another takes over its sets. */
    public CollectFrom lease(Duration time) {
        return with("lease", time);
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
