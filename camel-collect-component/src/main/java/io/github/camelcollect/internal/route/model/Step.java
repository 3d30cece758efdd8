package io.github.camelcollect.internal.route.model;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One step of a route, reduced to what decides where a message can go. Steps are equal only to themselves. */
public final class Step {
    public enum Kind {
        PLAIN,
        /** May end the route for this exchange, with no error. */
        STOP,
        SEQUENCE,
        /** Children that may or may not run. */
        CONDITIONAL,
        /** One conditional child for each arm. */
        CHOICE,
        MULTICAST,
        SPLIT,
        LOOP,
        SEND,
        WIRE_TAP,
        DYNAMIC,
        /** A circuit breaker: its body, and then its fallback. */
        BREAKER,
        /** Children that run later, if at all, on an exchange that we cannot follow. */
        OPAQUE,
        /** Children that run on an exchange that has failed. */
        HANDLER
    }

    public enum Trait {
        /** Sends copies that may begin after the step has ended. */
        PARALLEL,
        /** Sends copies, each of which ends by itself. */
        COPIES,
        /** A dynamic step that has a list of destinations. */
        SENDS_TO_MANY,
        /** Does not know its count until it ends, or takes its copies back in any order. */
        STREAMING,
        /** A failure may keep its later parts or recipients from starting. */
        MAY_BREAK_OFF,
        /** Its copies are not done until the exchange that they came from is. */
        SHARES_UNIT_OF_WORK,

        /** A choice of which some arm always runs. */
        EXHAUSTIVE,
        /** Runs its children once the exchange has left the route. */
        AFTER_ROUTE,
        /** Takes in another exchange, which may be of another run. */
        POLLS,
        /** A call to a kamelet, and then the steps that its sink calls. */
        KAMELET,
        TRANSACTED,
        AGGREGATES,
        RESEQUENCES,
        /** An idempotentConsumer. */
        KEEPS_KEYS,
        /** Skips duplicates by a key that it puts in a durable repository as soon as the message comes. */
        STORES_KEYS_EAGERLY,
        /** Skips duplicates by a key that it confirms when its children are done, and not when the exchange is. */
        CONFIRMS_KEYS_EAGERLY,
        /** An error handler, or the send to a dead letter channel, after which the exchange counts as done. */
        HANDLES,
        /** Gives the same body whenever it is given the same, as it only converts or splits that, or leaves it alone. */
        KEEPS_CONTENT,
        CUSTOM_ID
    }

    /** A step that the model has no definition for. */
    public static final Step UNNAMED = of(Kind.PLAIN, "", EnumSet.noneOf(Trait.class), 0);

    static final Step DEAD_LETTER = of(Kind.PLAIN, "", EnumSet.of(Trait.HANDLES), 0);

    public final Kind kind;
    public final String id;
    public final List<Step> children;
    final EnumSet<Trait> traits;
    public final Address address;
    public final Destinations destinations;

    /** The timeout of a multicast, a recipient list or a split, or 0. */
    private final long timeoutNanos;

    private Step(
            Kind kind,
            String id,
            List<Step> children,
            EnumSet<Trait> traits,
            long timeoutNanos,
            Address address,
            Destinations destinations) {
        this.timeoutNanos = timeoutNanos;
        this.kind = kind;
        this.id = id;
        this.children = children;
        this.traits = traits;
        this.address = address;
        this.destinations = destinations;
    }

    static Step of(Kind kind, String id, EnumSet<Trait> traits, long timeoutNanos) {
        return new Step(kind, id, List.of(), traits, timeoutNanos, Address.UNKNOWN, Destinations.ANYWHERE);
    }

    Step as(Kind other, List<Step> inside) {
        return new Step(other, id, inside, traits, timeoutNanos, address, destinations);
    }

    Step sending(Kind how, Address to) {
        return new Step(how, id, children, traits, timeoutNanos, to, destinations);
    }

    /** For a dynamic step, where it may send; for a poll, where from. */
    Step choosingAmong(Destinations possible) {
        return new Step(kind, id, children, traits, timeoutNanos, address, possible);
    }

    public boolean isRecipientList() {
        return is(Trait.COPIES) && is(Trait.SENDS_TO_MANY);
    }

    public boolean isTap() {
        return is(Trait.COPIES) && !is(Trait.SENDS_TO_MANY);
    }

    /** Whether it is a split or a loop. */
    public boolean hasParts() {
        return kind == Kind.SPLIT || kind == Kind.LOOP;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean hasTimeout() {
        return timeoutNanos > 0;
    }

    /** What to give {@link #hasTimedOut} later. The clock is read only for a step with a timeout. */
    public long startTime() {
        return hasTimeout() ? System.nanoTime() : 0;
    }

    /** A fan-out that times out leaves no trace on the exchange, so only the time that it took tells. */
    public boolean hasTimedOut(long startTime) {
        return hasTimeout() && System.nanoTime() - startTime >= timeoutNanos;
    }

    /** The name, or if that is taken the first free one of name-2, name-3 and so on, which is then taken too. */
    public static String uniqueName(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(free); number++) {
            free = name + "-" + number;
        }
        return free;
    }

    /** This step and all below it, in the order of declaration, without entering error handlers. */
    public Stream<Step> walk() {
        return kind == Kind.HANDLER
                ? Stream.of(this)
                : Stream.concat(Stream.of(this), children.stream().flatMap(Step::walk));
    }
}
