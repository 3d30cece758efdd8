package io.github.camelcollect.internal.source.check;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.options.RuleSettings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.RouteOutline;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.plan.Plan;
import io.github.camelcollect.internal.route.plan.Refusal;
import io.github.camelcollect.internal.source.check.Way.Waiting;
import io.github.camelcollect.internal.source.check.WayFinder.Arrival;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses a source whose messages a batch or a keyed set in memory could lose, or join wrongly when they come again. */
public record SourceChecks(RouteOutline route, Endpoint endpoint, Source source) {

    private static final Logger LOG = LoggerFactory.getLogger(SourceChecks.class);

    /** What a source gives again after a failure or a crash. */
    public enum Source {
        /** Nothing that it has acknowledged, which it does when the exchange ends. */
        NOT_HELD,
        /** The same, for an endpoint that a step of the route polls. */
        POLLED,
        /** The whole file. */
        FILE,
        /** Each record of the partition from the first that is still held. */
        PARTITION,
        /** The set, from its collector's database. */
        STORED_SET
    }

    /**
     * Why the source is refused, and whether its exchange must wait until its queued copies have been stored.
     *
     * @param waitsUntilStored whether it is not held, and yet all its messages are stored before it acknowledges them
     */
    public record Findings(List<Refusal> refusals, boolean waitsForQueues, boolean waitsUntilStored) {}

    public Findings check(Plan plan) {
        Way start = source == Source.NOT_HELD
                ? Way.of(Waiting.FOR_EXCHANGE)
                : Way.of(Waiting.FOR_SETS).past(source == Source.FILE ? Obstacle.ofConsumer(endpoint) : null);
        List<Arrival> arrivals = WayFinder.arrivals(plan, endpoint.getCamelContext(), route, start);
        boolean queued = false;
        boolean waits = source == Source.NOT_HELD && !arrivals.isEmpty();
        for (Arrival arrival : arrivals) {
            if (arrival.settings().storage() != null) {
                boolean fromQueue = isStoredFromQueue(arrival);
                queued |= fromQueue;
                waits &= fromQueue || arrival.way().waiting() != Waiting.NOT;
            }
        }
        return new Findings(refusals(arrivals), queued, waits);
    }

    /** What a {@code poll} or a {@code pollEnrich} takes in is acknowledged when the exchange ends, even if it is a file. */
    public static List<Refusal> refusalsOfPolls(Plan plan, RouteOutline route, CamelContext context) {
        List<Refusal> refusals = new ArrayList<>();
        for (Step parent : route.steps()) {
            for (Step step : parent.children) {
                if (step.is(Step.Trait.POLLS) && step.destinations.constant() && parent.kind != Step.Kind.MULTICAST) {
                    List<Step> later = parent.children.subList(parent.children.indexOf(step), parent.children.size());
                    List<Arrival> arrivals = WayFinder.arrivals(plan, context, later, Way.of(Waiting.FOR_EXCHANGE));
                    Endpoint polled = arrivals.isEmpty() ? null : context.getEndpoint(step.destinations.text());
                    // A file that is only looked up stays where it is.
                    if (polled != null && ConsumerTable.acknowledges(polled) && !ConsumerTable.isSet(polled, "noop")) {
                        refusals.addAll(new SourceChecks(route, polled, Source.POLLED).refusals(arrivals));
                    }
                }
            }
        }
        return refusals;
    }

    /**
     * Whether a copy in a queue takes this way into a stored collector, and the source can wait for it. Where no source could, this
     * warns. It does not refuse, since a dataSource is what each refusal offers, and the step would lose as much before any endpoint.
     */
    private boolean isStoredFromQueue(Arrival arrival) {
        Way way = arrival.way();
        boolean queued = way.waiting() == Waiting.NOT;
        Obstacle obstacle =
                way.obstacle() == null && queued && way.pastAwait() ? Obstacle.QUEUE_AFTER_AWAIT : way.obstacle();
        if (obstacle != null) {
            LOG.warn(
                    "Route '{}' can lose messages from {} before collect:{} has stored them: {}. {}. To accept the loss, set acknowledge=atSend on the collector's from.",
                    route.id(),
                    name(),
                    arrival.target().collector().name(),
                    obstacle.harm(),
                    obstacle.fix());
        }
        return queued && obstacle == null;
    }

    private List<Refusal> refusals(List<Arrival> arrivals) {
        List<Refusal> refusals = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            String why = arrival.settings().storage() == null ? whyUnsafe(arrival) : null;
            if (source == Source.NOT_HELD && ConsumerTable.acknowledgesEarly(endpoint)) {
                why = name()
                        + " has asyncConsumer=true, so it acknowledges each message before its send has ended, and a failure or a crash would lose it."
                        + " Remove asyncConsumer and raise concurrentConsumers, or on JMS set transacted=true."
                        + " To accept the loss, set acknowledge=atSend on the collector's from.";
            }
            if (why != null) {
                refusals.add(
                        new Refusal(route.id(), arrival.target().collector().name(), why));
            }
        }
        return refusals;
    }

    private @Nullable String whyUnsafe(Arrival arrival) {
        Way way = arrival.way();
        Obstacle obstacle = source == Source.NOT_HELD || source == Source.POLLED ? null : way.obstacle();
        if (obstacle != null) {
            return name() + " has to wait for the sets in memory, but " + obstacle.harm() + "."
                    + advice(arrival, obstacle.fix());
        } else if (replaysTooMuch(arrival)) {
            boolean windows = arrival.settings().eventTime() != null;
            return (windows ? "These windows are" : "This join is") + " in memory, and after a failure or a restart "
                    + (source == Source.FILE
                            ? name() + " gives all the parts of a file again"
                            : name() + " gives a partition again from its oldest open record")
                    + (windows
                            ? ". Windows that had left would be sent again with only some of their messages, or those would be late."
                            : ". Those that were already joined would come without their partners, and time out or be paired wrongly.")
                    + advice(arrival, null);
        } else if (way.waiting() == Waiting.FOR_SETS
                || (way.waiting() == Waiting.FOR_EXCHANGE && arrival.send().await())) {
            return null;
        }
        return name() + whyNotHeld(way)
                + " acknowledges each message while its set is only in memory, so a failed set or a crash"
                + " would lose it." + advice(arrival, awaitWhereItWorks(arrival));
    }

    private boolean replaysTooMuch(Arrival arrival) {
        Way way = arrival.way();
        boolean each = arrival.send().each() != null;
        // A batch of records is a list, whose split only gets back to the records.
        boolean split =
                way.splits() > (source == Source.PARTITION && ConsumerTable.isSet(endpoint, "batching") ? 1 : 0);
        boolean givesOthersAgain = source == Source.PARTITION || (source == Source.FILE && (split || each));
        // The parts that mode=auto gets from a split are taken to be those of one message, which all come again.
        boolean needsOthers = arrival.settings().mode() == Mode.SLOTS
                ? each || !way.filledAlone().contains(arrival.target())
                : arrival.settings().mode() == Mode.AUTO && (each || !split);
        return givesOthersAgain && (needsOthers || arrival.settings().eventTime() != null);
    }

    private String whyNotHeld(Way way) {
        if (way.waiting() == Waiting.NOT) {
            return ", which does not wait for a queue, a wireTap, aggregate() or resequence(),";
        } else if (source == Source.POLLED) {
            return ", which a step polls and so cannot be held,";
        } else if (source != Source.NOT_HELD) {
            return ", which is held no further than a send with await=true,";
        } else if (ConsumerTable.isSet(endpoint, "streamDownload")) {
            return ", which cannot be held with streamDownload,";
        }
        return ConsumerTable.isSet(endpoint, "doneFileName") ? ", which cannot be held with this doneFileName," : "";
    }

    private static @Nullable String awaitWhereItWorks(Arrival arrival) {
        Settings settings = arrival.settings();
        boolean keyed = settings.key() != null || arrival.send().hasKey();
        boolean works = arrival.way().waiting() == Waiting.FOR_EXCHANGE
                && settings.rule().keep() == RuleSettings.Keep.ALL
                && !settings.batch().endWithSource()
                && !arrival.send().sticky()
                && (keyed || settings.mode() != Mode.SLOTS);
        return works
                ? "Set await=true on the send" + (settings.rule().isTimed() ? "" : " and a timeout on the collector")
                : null;
    }

    /** @param otherFix what else would make it safe */
    private static String advice(Arrival arrival, @Nullable String otherFix) {
        String store = "a dataSource on the collector's from"
                + (arrival.settings().rule().keep() == RuleSettings.Keep.NONE ? " in place of keep=none" : "");
        return " " + (otherFix == null ? "Set " : otherFix + ", or set ") + store
                + ". To accept the loss, set acknowledge=atSend there.";
    }

    private String name() {
        return URISupport.sanitizeUri(
                source == Source.POLLED
                        ? Address.keyOf(endpoint.getEndpointUri())
                        : route.from().name());
    }
}
