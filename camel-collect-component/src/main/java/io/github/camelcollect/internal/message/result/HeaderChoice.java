package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.Collect.Headers;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.message.Exchanges;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the {@link HeaderRule} for a set, and the messages that it goes by.
 *
 * <p>The defaults keep one caller's data from another. The messages of one run or split all stem from one request, so
 * the last one's headers are that caller's own. Any other set may gather several callers, and gets only what they all
 * have. A reply goes back to the caller, who must not get a backend's status or cookies.
 *
 * <p>The rest of the body, beside a {@code target}, is chosen in the same way.
 *
 * @param stated the option {@code headers}, if it is set
 * @param includeChange whether a change ends the set that it arrives in
 */
public record HeaderChoice(@Nullable HeaderRule stated, Default byShape, boolean includeChange) {
    /** What a shape says about the headers, where the option does not. */
    public enum Default {
        NOTHING,
        /** {@code combine=first}: those of the message that it picks. */
        PICKED,
        /** {@code combine=#bean}: those of the exchange that the strategy returns. */
        RETURNED
    }

    /** Whether a reply keeps the headers that its exchange had before the fan-out. */
    public boolean keepsCallers(ClosedSet set, List<Entry> items) {
        if (stated == null) {
            return byShape != Default.PICKED || items.isEmpty();
        }
        // An empty split has no other headers to give.
        return stated.kind() == Headers.CALLER || (set.size() == 0 && stated.kind() != Headers.NONE);
    }

    /** Sets the headers and properties. */
    void write(Exchange exchange, ClosedSet set, List<Entry> items, boolean reply, Converter converter) {
        HeaderRule rule = picksItem(items) ? HeaderRule.FIRST : ruleFor(set, reply);
        if (rule.kind() != Headers.NONE) {
            rule.apply(messagesFor(rule, set, items), exchange, converter);
        }
    }

    /** Whether the result is written into the body from before the fan-out or the split. */
    boolean keepsCallersBody(ClosedSet set, boolean reply) {
        return (reply || (set.key() instanceof RunKey && set.mode() == Mode.AUTO))
                && (stated == null || keepsCallers(set, List.of()));
    }

    /** Sets the body that the result is written into, where that is not the caller's. */
    void writeBody(Exchange exchange, ClosedSet set, List<Entry> items, Converter converter) {
        HeaderRule rule = picksItem(items) ? HeaderRule.FIRST : forSets(set.key() instanceof RunKey);
        // Each caller gets the whole body, from which one caller's fields cannot be withheld as its headers are.
        boolean isPrivate = !callersShare(set, stated) && hasCallers(set);
        if (isPrivate && rule.kind() != Headers.NONE) {
            rule = HeaderRule.COMMON;
        }
        List<Entry> messages = messagesFor(rule, set, items);
        Entry picked = rule.pick(messages);
        if (picked == null && !isPrivate && includeChange && set.completedBy() == CompletedBy.CHANGE) {
            picked = set.last();
        }
        if (picked != null) {
            Exchanges.restoreBody(picked, exchange);
        } else if (rule.blends() && !messages.isEmpty()) {
            Exchanges.restoreBody(messages.get(messages.size() - 1), exchange);
            Object body = set.residue() instanceof FoldedMessages folded
                    ? folded.blendedBody()
                    : HeaderRule.CommonBody.of(messages.get(0));
            for (Entry message : messages.subList(1, messages.size())) {
                body = rule.blend(body, message, converter);
            }
            exchange.getMessage().setBody(body);
        } else {
            exchange.getMessage().setBody(null);
        }
    }

    /** Whether a caller may get what another sender sent: in one run, or a join whose {@code headers} asks for it. */
    static boolean callersShare(ClosedSet set, @Nullable HeaderRule stated) {
        return set.key() instanceof RunKey || (stated != null && !set.mode().isBatch());
    }

    private static boolean hasCallers(ClosedSet set) {
        return set.entries().stream()
                .map(entry -> entry.details().waiter())
                .anyMatch(waiter -> waiter != null && waiter.takesReply());
    }

    private boolean picksItem(List<Entry> items) {
        return stated == null && byShape == Default.PICKED && !items.isEmpty();
    }

    private List<Entry> messagesFor(HeaderRule rule, ClosedSet set, List<Entry> items) {
        List<Entry> good = picksItem(items) && !rule.blends() ? items : goodMessages(set, items);
        return rule.blends() && good != items ? withFailedItems(set, good, items) : good;
    }

    private HeaderRule ruleFor(ClosedSet set, boolean reply) {
        if (stated != null) {
            return stated;
        }
        if (byShape == Default.RETURNED || reply) {
            return HeaderRule.NONE;
        }
        return forSets(set.key() instanceof RunKey);
    }

    /** The rule for the sets of a collector whose shape says nothing about the headers. */
    public HeaderRule forSets(boolean ofOneRun) {
        return stated != null ? stated : ofOneRun ? HeaderRule.LAST : HeaderRule.COMMON;
    }

    /** Whether nothing is read but the body of the last good message, and what the others have in common. */
    public boolean startsFromLast() {
        return stated == null
                ? byShape != Default.PICKED
                : stated.kind() != Headers.FIRST && stated.kind() != Headers.MERGED && stated.wire() == null;
    }

    /** The messages that were delivered, in the set's order; for want of any, those that failed, or a stand-in. */
    private static List<Entry> goodMessages(ClosedSet set, List<Entry> items) {
        if (items == set.entries() && !items.isEmpty() && set.residue() == null) {
            return items;
        }
        List<Entry> good = having(Status.OK, set);
        Entry last = set.last();
        if (good.isEmpty() && (last == null || last.status() != Status.OK)) {
            good = having(Status.FAILED, set);
        }
        return good.isEmpty() && last != null ? List.of(last) : good;
    }

    private static List<Entry> having(Status status, ClosedSet set) {
        return set.entries().stream()
                .filter(entry -> entry.status() == status && entry.hasContent())
                .toList();
    }

    /** A failure that is in the result may be another caller's too. */
    private static List<Entry> withFailedItems(ClosedSet set, List<Entry> good, List<Entry> items) {
        Set<Entry> shown = new HashSet<>(items);
        return Stream.concat(having(Status.FAILED, set).stream().filter(shown::contains), good.stream())
                .distinct()
                .toList();
    }
}
