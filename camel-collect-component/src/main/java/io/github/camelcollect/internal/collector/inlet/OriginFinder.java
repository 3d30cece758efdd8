package io.github.camelcollect.internal.collector.inlet;

import io.github.camelcollect.internal.collector.shared.CollectorContext.Setup;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.holding.Acknowledgement;
import io.github.camelcollect.internal.engine.holding.Origin;
import io.github.camelcollect.internal.engine.holding.Origin.Place;
import io.github.camelcollect.internal.engine.holding.ReplayLog;
import io.github.camelcollect.internal.engine.holding.SendCounts;
import io.github.camelcollect.internal.message.ListItems;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.result.Warnings;
import io.github.camelcollect.internal.options.MessageId;
import io.github.camelcollect.internal.options.SendSettings;
import io.github.camelcollect.internal.options.StorageSettings;
import io.github.camelcollect.internal.route.plan.SendStep;
import io.github.camelcollect.internal.route.plan.SendWays.Reach;
import io.github.camelcollect.internal.route.plan.SendWays.Way;
import io.github.camelcollect.internal.source.ExchangeAcknowledgement;
import io.github.camelcollect.internal.source.SourceReading;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.jspecify.annotations.Nullable;

/** The option {@code dataSource}: finds where each message of one send came from, so that it counts once. */
final class OriginFinder {
    private static final Place ONLY = new Place(0, Place.WHOLE);

    /** In place of a wire, for the set of a run. */
    private static final String RUN = "\0run";

    private final @Nullable SendStep send;
    private final @Nullable MessageId messageId;
    private final long keepFor;

    /** The names of a batch's senders may be generated, and then differ after a restart. */
    private final String wire;

    /** Whether the ids are this send's own, and not those of a join's wire or of all who send to the collector. */
    private final boolean ownsIds;

    private final Mode mode;
    private final int wires;
    private final boolean listIsInBody;
    private final Warnings warnings;

    private OriginFinder(Setup setup, SendSettings options, @Nullable SendStep send, Warnings warnings) {
        StorageSettings storage = Objects.requireNonNull(setup.settings().storage());
        this.send = send;
        this.warnings = warnings;
        messageId = options.messageId() == null ? storage.messageId() : options.messageId();
        keepFor = TimeUnit.MICROSECONDS.convert(storage.rememberIdsFor());
        mode = setup.settings().mode();
        wire = Objects.toString(mode.hasWires() && send != null ? send.name() : options.wire(), "");
        ownsIds = options.messageId() != null && !mode.hasWires();
        wires = Math.max(1, setup.layout().roster().wires().size());
        listIsInBody = options.each() != null && options.each().isInBody();
    }

    /** Null for a collector in memory. */
    static @Nullable OriginFinder of(Setup setup, SendSettings options, @Nullable SendStep send, Warnings warnings) {
        return setup.settings().storage() == null ? null : new OriginFinder(setup, options, send, warnings);
    }

    /** The set of a run is stored only when it closes, and as one. So it is given the origin, and its messages have none. */
    @Nullable
    Origin ofMessage(MessageView message, SetKey key) {
        Exchange exchange = message.exchange();
        SourceReading reading = SourceReading.of(exchange);
        Integer index = exchange.getProperty(ExchangePropertyKey.SPLIT_INDEX, Integer.class);
        boolean isPart = index != null || exchange.getProperty(ExchangePropertyKey.LOOP_INDEX) != null;
        Reach reach = reachIn(reading);
        Place place = switch (reach.way()) {
            case UNCHANGED, WHOLE -> new Place(reach.number(), Place.WHOLE);
            case PARTS -> index == null ? null : new Place(reach.number(), index);
            case UNSURE -> null;
        };
        SendCounts counts = reading == null ? null : reading.counts;
        if (!(key instanceof RunKey run)) {
            return find(message, wire, isPart, place, reading, counts);
        }
        if (run.origin() == null) {
            // With more sends than wires, one record may make several runs.
            Place ofRun = place == null || reading == null || reading.ways.sendsTo(reach.collector()) > wires
                    ? null
                    : new Place(0, mode == Mode.AUTO ? Place.WHOLE : place.index());
            run.stemsFrom(find(message, RUN, isPart, ofRun, reading, counts));
        }
        return null;
    }

    /** @param ofList numbers the items of a list that came by no route */
    @Nullable
    Origin ofItem(ListItems items, MessageView item, Exchange list, int index, SendCounts ofList) {
        SourceReading reading = SourceReading.of(list);
        Reach reach = reachIn(reading);
        Place place = reach.way() == Way.UNCHANGED && listIsInBody ? new Place(reach.number(), index) : null;
        SendCounts counts = reading == null ? ofList : reading.counts;
        return find(item, wire, items.exchangeAt(index) == null, place, reading, counts);
    }

    private Reach reachIn(@Nullable SourceReading reading) {
        return reading == null || send == null ? Reach.UNSEEN : reading.ways.reach(send);
    }

    /**
     * @param isPart whether a split, a loop or a list has made the message out of a larger one
     * @param place null if the message's position alone could name another
     */
    private @Nullable Origin find(
            MessageView message,
            String by,
            boolean isPart,
            @Nullable Place place,
            @Nullable SourceReading reading,
            @Nullable SendCounts counts) {
        if (messageId != null) {
            String id = messageId.lookup().text(message);
            if (id != null && !id.isEmpty()) {
                String name = by + (ownsIds ? "\0" + ownerOfIds(reading) : "") + "\0id " + id;
                if (messageId.isInBody() && !by.equals(RUN)) {
                    return new Origin(null, keepFor, name, ONLY, null);
                }
                // All the parts of a message may have its id.
                return isPart && counts == null ? null : new Origin(null, keepFor, name, isPart ? null : ONLY, counts);
            }
            warnings.once(
                    "messageId finds nothing in a message, which may therefore count twice. Check the expression and its letter case.");
        }
        return reading == null ? null : bySource(message, by, reading.mayDiffer ? null : place, reading);
    }

    /** Two outboxes may both have a row 1, whether each has a send of its own or they share one. A dynamic send is no step of the plan. */
    private String ownerOfIds(@Nullable SourceReading reading) {
        if (!wire.isEmpty()) {
            return wire;
        }
        return (send == null ? "" : send.lastingName()) + "\0" + (reading == null ? "" : reading.start);
    }

    private @Nullable Origin bySource(MessageView message, String by, @Nullable Place place, SourceReading reading) {
        ReplayLog.Position inBatch =
                place == null || place.index() == Place.WHOLE ? null : reading.positionOfRecord(place.index());
        if (place != null && inBatch != null) {
            // The record may be at another index of its batch the next time.
            return new Origin(inBatch, keepFor, by, new Place(place.step(), Place.WHOLE), reading.counts);
        }
        Acknowledgement own = ExchangeAcknowledgement.of(message.exchange());
        ReplayLog.Position position = own == null || own.position() == null ? reading.position() : own.position();
        if (position != null) {
            return new Origin(position, keepFor, by, place, reading.counts);
        }
        return reading.id == null ? null : new Origin(null, keepFor, by + "\0" + reading.id, place, reading.counts);
    }
}
