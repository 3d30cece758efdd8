package io.github.camelcollect;

import io.github.camelcollect.internal.options.beans.CompletionOptions;
import java.util.concurrent.ExecutorService;
import javax.sql.DataSource;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriParams;
import org.jspecify.annotations.Nullable;

/** The options of a collector: on its {@code from}, or on the component as defaults for the collectors that use them. */
@UriParams
@SuppressWarnings("UnusedVariable") // OptionBeans reads the fields.
public class CollectConfiguration extends CompletionOptions {

    /** In the batch modes, an expression whose value counts once in a batch: a repeat replaces the earlier message. */
    @UriParam(label = "consumer")
    private @Nullable String distinctBy;

    /** In the batch modes, sends the batches that hold messages of a poll or a split when that ends. */
    @UriParam(label = "consumer", defaultValue = "false")
    private @Nullable Boolean endWithSource;

    /** With mode=count or time, makes sets overlap: the number of messages, or the time, from one set to the next. */
    @UriParam(label = "consumer")
    private @Nullable String slide;

    /** With mode=time and no key, sends an empty set for a window in which nothing came. */
    @UriParam(label = "consumer", defaultValue = "false")
    private @Nullable Boolean sendEmpty;

    /** An expression for the time of each message's event, which window, slide and timeout then go by: windows with mode=time, and sessions with mode=manual. It needs a discardUri for late messages. */
    @UriParam(label = "consumer")
    private @Nullable String eventTime;

    /** With eventTime, how long after its end a window waits for messages that come out of order. */
    @UriParam(label = "consumer", defaultValue = "0", javaType = "java.time.Duration")
    private @Nullable String grace;

    /** A zone such as Europe/Oslo. It makes the hours and days of mode=time local, and is the zone of an eventTime that has no offset. */
    @UriParam(label = "consumer")
    private @Nullable String timeZone;

    /** An endpoint that gets each discarded message or set, with the header CamelCollectDiscardReason. */
    @UriParam(label = "consumer,failure")
    private @Nullable String discardUri;

    /**
     * When a file or a record is acknowledged: afterRoute, once its sets are through the route or stored; or atSend,
     * when its own exchange ends, so that a crash can lose it.
     */
    @UriParam(label = "consumer,failure", defaultValue = "afterRoute", enums = "afterRoute,atSend")
    private @Nullable String acknowledge;

    /** In the batch modes, tries a batch whose route fails again in halves, until only the bad messages are left. */
    @UriParam(label = "consumer,failure", defaultValue = "false")
    private @Nullable Boolean bisect;

    /**
     * The most sets that may be open or waiting for the route. At that many, a send that needs a new set waits, and
     * then fails.
     */
    @UriParam(label = "consumer,advanced", defaultValue = "1000000")
    private @Nullable Integer maxOpenSets;

    /** Runs the collector's route on these threads, which trades the order of a key's sets for parallelism. */
    @UriParam(label = "consumer,advanced")
    private @Nullable ExecutorService executorService;

    /**
     * Keeps the sets in this PostgreSQL, MariaDB or H2 database. If the component has one, none keeps a collector in
     * memory.
     */
    // The catalog would refuse the word none for an option that it knows to be a bean.
    @UriParam(label = "consumer,storage", javaType = "java.lang.String")
    private @Nullable DataSource dataSource;

    /** With dataSource, the packages, comma separated, whose classes may be stored as JSON and restored. */
    @UriParam(label = "consumer,storage")
    private @Nullable String storedTypes;

    /** With dataSource, the application's own Jackson 2 or 3 ObjectMapper, which then writes and reads the storedTypes. */
    @UriParam(label = "consumer,storage")
    private @Nullable Object objectMapper;

    /** With dataSource, how often a set whose route fails is delivered again before it is parked. The default lasts over an hour. */
    @UriParam(label = "consumer,storage", defaultValue = "70")
    private @Nullable Integer maxRedeliveries;

    /** With dataSource, how long a node may be silent before another takes over the sets that it was delivering. */
    @UriParam(label = "consumer,storage", defaultValue = "10s", javaType = "java.time.Duration")
    private @Nullable String lease;

    /**
     * With dataSource, the expression for the id of a message. If a wire sends an id again, that message is
     * acknowledged and not added. Kafka, files and JMS need none.
     */
    @UriParam(label = "common,storage")
    private @Nullable String messageId;

    /** With dataSource, how long the id of a message is kept, be it from messageId, from JMS or of a stored set. */
    @UriParam(label = "consumer,storage", defaultValue = "1d", javaType = "java.time.Duration")
    private @Nullable String rememberIdsFor;

    public void setDistinctBy(@Nullable String distinctBy) {
        this.distinctBy = distinctBy;
    }

    public void setEndWithSource(@Nullable Boolean endWithSource) {
        this.endWithSource = endWithSource;
    }

    public void setSlide(@Nullable String slide) {
        this.slide = slide;
    }

    public void setSendEmpty(@Nullable Boolean sendEmpty) {
        this.sendEmpty = sendEmpty;
    }

    public void setEventTime(@Nullable String eventTime) {
        this.eventTime = eventTime;
    }

    public void setGrace(@Nullable String grace) {
        this.grace = grace;
    }

    public void setTimeZone(@Nullable String timeZone) {
        this.timeZone = timeZone;
    }

    public void setDiscardUri(@Nullable String discardUri) {
        this.discardUri = discardUri;
    }

    public void setAcknowledge(@Nullable String acknowledge) {
        this.acknowledge = acknowledge;
    }

    public void setBisect(@Nullable Boolean bisect) {
        this.bisect = bisect;
    }

    public void setMaxOpenSets(@Nullable Integer maxOpenSets) {
        this.maxOpenSets = maxOpenSets;
    }

    public void setExecutorService(@Nullable ExecutorService executorService) {
        this.executorService = executorService;
    }

    public void setDataSource(@Nullable DataSource dataSource) {
        this.dataSource = dataSource;
    }

    public void setStoredTypes(@Nullable String storedTypes) {
        this.storedTypes = storedTypes;
    }

    public void setObjectMapper(@Nullable Object objectMapper) {
        this.objectMapper = objectMapper;
    }

    public void setMaxRedeliveries(@Nullable Integer maxRedeliveries) {
        this.maxRedeliveries = maxRedeliveries;
    }

    public void setLease(@Nullable String lease) {
        this.lease = lease;
    }

    public void setMessageId(@Nullable String messageId) {
        this.messageId = messageId;
    }

    public void setRememberIdsFor(@Nullable String rememberIdsFor) {
        this.rememberIdsFor = rememberIdsFor;
    }
}
