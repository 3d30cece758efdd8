package io.github.camelcollect.internal.source.check;

import io.github.camelcollect.internal.camel.Reflection;
import io.github.camelcollect.internal.route.model.Address;
import io.github.camelcollect.internal.route.model.Step;
import io.github.camelcollect.internal.route.model.StepReader;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.Endpoint;
import org.apache.camel.util.StringHelper;
import org.jspecify.annotations.Nullable;

/**
 * Something between a held source and a collector that defeats the hold.
 *
 * @param harm what it is, and what it would do
 * @param fix how to do without it
 */
record Obstacle(String harm, String fix) {
    static final Obstacle QUEUE_AFTER_AWAIT = new Obstacle(
            "its messages pass a queue or a wireTap after a set that it awaits, and it waits no further than that set",
            "Use direct: or waitForTaskToComplete=Always there");

    private static final String SKIPPED =
            ", so a message that comes again after a crash would be skipped as a duplicate";

    static @Nullable Obstacle ofStep(Step step) {
        if (step.is(Step.Trait.AGGREGATES)) {
            return new Obstacle(
                    "its messages pass aggregate(), whose output is of no source",
                    "Use a collector in place of aggregate()");
        } else if (step.is(Step.Trait.RESEQUENCES)) {
            return new Obstacle(
                    "its messages pass resequence(), which keeps them after their exchanges have ended",
                    "Use a collector with sortBy in place of resequence()");
        } else if (step.is(Step.Trait.STORES_KEYS_EAGERLY)) {
            return new Obstacle(
                    "an eager idempotentConsumer stores each key in a durable repository at once" + SKIPPED,
                    "Set eager=false on the idempotentConsumer");
        } else if (step.is(Step.Trait.CONFIRMS_KEYS_EAGERLY)) {
            return new Obstacle(
                    "an idempotentConsumer confirms each key before its set is through, so a message that is rolled back would be skipped as a duplicate",
                    "Remove completionEager from the idempotentConsumer");
        }
        return null;
    }

    /** The queue, as a send names it and as a route consumes it. */
    static @Nullable Obstacle ofQueue(CamelContext context, Address sent, Address consumed) {
        if (sent.key().startsWith("disruptor:")) {
            return new Obstacle(
                    "its messages pass " + sent.key() + ", whose copies are of no source", "Use seda: in its place");
        }
        Component seda = context.hasComponent(StringHelper.before(sent.uri(), ":", ""));
        Object discardsByDefault = seda == null ? null : Reflection.call(seda, "isDefaultDiscardWhenFull");
        String option = null;
        if (has(consumed, "purgeWhenStopping=true")) {
            option = "purgeWhenStopping";
        } else if (has(sent, "discardWhenFull=true")
                || (Objects.equals(discardsByDefault, true) && !has(sent, "discardWhenFull=false"))) {
            option = "discardWhenFull";
        } else if (has(sent, "discardIfNoConsumers=true")) {
            option = "discardIfNoConsumers";
        }
        return option == null
                ? null
                : new Obstacle(
                        "its messages pass " + sent.key() + ", which with " + option + " drops some without a word",
                        "Turn " + option + " off" + (option.equals("discardWhenFull") ? " and set blockWhenFull" : ""));
    }

    /** A consumer of files has up to three uses for an idempotent repository. */
    static @Nullable Obstacle ofConsumer(Endpoint endpoint) {
        boolean durable = StepReader.isDurable(ConsumerTable.option(endpoint, "idempotentRepository"));
        if (durable
                && String.valueOf(ConsumerTable.option(endpoint, "readLock")).startsWith("idempotent")) {
            return new Obstacle(
                    "its readLock stores each name in a durable idempotentRepository at once" + SKIPPED,
                    "Use another readLock");
        } else if (durable
                && ConsumerTable.isSet(endpoint, "idempotent")
                && ConsumerTable.isSet(endpoint, "idempotentEager")) {
            return new Obstacle(
                    "it stores each name eagerly in a durable idempotentRepository" + SKIPPED,
                    "Set idempotentEager=false");
        } else if (StepReader.isDurable(ConsumerTable.option(endpoint, "inProgressRepository"))) {
            return new Obstacle(
                    "it stores each name in a durable inProgressRepository at once" + SKIPPED,
                    "Remove inProgressRepository");
        }
        return null;
    }

    /** Goes by the URI, in any letter case. The endpoint is not asked, as whichever is made first decides the size of the queue. */
    static boolean has(Address queue, String setting) {
        return Stream.of(queue.uri().split("[?&]", -1)).map(String::strip).anyMatch(setting::equalsIgnoreCase);
    }
}
