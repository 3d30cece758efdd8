package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.sets.CurrentSetup;
import io.github.camelcollect.internal.engine.Acknowledgement;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Origin;
import io.github.camelcollect.internal.engine.ReplayLog;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SendCounts;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.message.ListItems;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.options.MessageId;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.route.plan.Send;
import io.github.camelcollect.internal.route.plan.SendWays;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import io.github.camelcollect.internal.tracking.Reading;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** The option {@code dataSource}: finds where each message of one send came from, so that it counts once. */
final class OriginFinder {
    private static final Origin.Place ONLY = new Origin.Place(0, 0);

    /** In place of a wire, for the set of a run. */
    private static final String RUN = "\0run";

    private final @Nullable Send send;
    private final @Nullable MessageId messageId;
    private final long keepFor;

    /** The names of a batch's senders may be generated, and then differ after a restart. */
    private final String wire;

    private final Mode mode;
    private final int wires;
    private final boolean listIsInBody;
    private final Warnings warnings;

    private OriginFinder(
            CurrentSetup.Setup setup,
            StorageSettings storage,
            WireSettings options,
            @Nullable Send send,
            Warnings warnings) {
        this.send = send;
        this.warnings = warnings;
        messageId = options.messageId() == null ? storage.messageId() : options.messageId();
        keepFor = TimeUnit.MICROSECONDS.convert(storage.rememberIdsFor());
        mode = setup.settings().mode();
        wire = mode.hasWires() && send != null
                ? Objects.toString(send.name(), "")
                : Objects.toString(options.wire(), "");
        wires = Math.max(1, setup.layout().roster().wires().size());
        listIsInBody = options.each() != null && options.each().isInBody();
    }

    /** Null for a collector in memory. */
    static @Nullable OriginFinder of(
            CurrentSetup.Setup setup, WireSettings options, @Nullable Send send, Warnings warnings) {
        StorageSettings storage = setup.settings().storage();
        return storage == null ? null : new OriginFinder(setup, storage, options, send, warnings);
    }

    /** The set of a run is stored only when it closes, and as one. So it is given the origin, and its messages have none. */
    @Nullable
    Origin ofMessage(MessageView message, SetKey key) {
        Exchange exchange = message.exchange();
        Reading reading = Reading.of(exchange);
        SendWays.Reach reach = reading == null || send == null ? null : reading.ways.reach(send);
        SendWays.Way way = reach == null ? SendWays.Way.UNSURE : reach.way();
        Integer index = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class);
        boolean isPart = index != null || exchange.getProperty(ExchangePropertyKey.LOOP_INDEX) != null;
        int part = way == SendWays.Way.PARTS && index != null ? index : -1;
        boolean isSure = part >= 0 || way == SendWays.Way.UNCHANGED || way == SendWays.Way.WHOLE;
        SendCounts counts = reading == null ? null : reading.counts;
        if (!(key instanceof RunKey run)) {
            return find(
                    message,
                    exchange,
                    wire,
                    isPart,
                    isSure ? Objects.requireNonNull(reach).number() : -1,
                    part,
                    counts);
        }
        if (run.origin() == null) {
            // With more sends than wires, one record may make several runs.
            boolean isOnlyRun = isSure
                    && Objects.requireNonNull(reading)
                                    .ways
                                    .sendsTo(Objects.requireNonNull(reach).collector())
                            <= wires;
            Origin origin =
                    find(message, exchange, RUN, isPart, isOnlyRun ? 0 : -1, mode == Mode.AUTO ? -1 : part, counts);
            if (origin != null) {
                run.stemsFrom(origin);
            }
        }
        return null;
    }

    @Nullable
    Origin ofItem(ListItems items, MessageView item, Exchange list, int index, SendCounts ofList) {
        Reading reading = Reading.of(list);
        SendWays.Reach reach = reading == null || send == null ? null : reading.ways.reach(send);
        boolean isOwnList = reach != null && reach.way() == SendWays.Way.UNCHANGED && listIsInBody;
        return find(
                item,
                list,
                wire,
                items.exchangeAt(index) == null,
                isOwnList ? Objects.requireNonNull(reach).number() : -1,
                isOwnList ? index : -1,
                reading == null ? ofList : reading.counts);
    }

    /**
     * @param isPart whether a split, a loop or a list has made the message out of a larger one
     * @param step the number of the send; -1 if the message's position alone could name another
     * @param part the message's index in the source's own content; -1 if it has none
     */
    private @Nullable Origin find(
            MessageView message,
            Exchange sender,
            String by,
            boolean isPart,
            int step,
            int part,
            @Nullable SendCounts counts) {
        Reading reading = Reading.of(sender);
        String id = messageId == null ? null : messageId.lookup().text(message);
        if (messageId != null && id != null && !id.isEmpty()) {
            boolean standsAlone = messageId.isInBody() && !by.equals(RUN);
            return standsAlone
                    ? new Origin(null, keepFor, by + "\0id " + id, ONLY, null)
                    : counts == null && isPart
                            ? null
                            : new Origin(null, keepFor, by + "\0id " + id, isPart ? null : ONLY, counts);
        }
        if (messageId != null) {
            warnings.once(
                    "messageId finds nothing in a message, which may therefore count twice. Check the expression and its letter case.");
        }
        if (reading == null) {
            return null;
        }
        ReplayLog.Position own = part < 0 ? null : reading.positionOfRecord(part);
        Acknowledgement source = ExchangeAcknowledgement.of(message.exchange());
        ReplayLog.Position position = own != null || source == null ? own : source.position();
        // A record may be at another index of its batch the next time.
        Origin.Place place =
                step < 0 || reading.mayShrink ? null : new Origin.Place(step, own == null ? Math.max(part, 0) : 0);
        if (position != null) {
            return new Origin(position, keepFor, by, place, counts);
        }
        return reading.id == null ? null : new Origin(null, keepFor, by + "\0" + reading.id, place, counts);
    }
}
