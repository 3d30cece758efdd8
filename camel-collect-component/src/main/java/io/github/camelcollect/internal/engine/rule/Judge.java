package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.Collect.OnTimeout;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Decides what timeouts, failures and skips mean for a closed set, in that order. */
public record Judge(OnTimeout onTimeout, OnFail onFail, boolean requireAll) {
    /** Nothing is owed to a batch, so whatever it holds is sent. */
    public static final Judge OF_BATCHES = new Judge(OnTimeout.PARTIAL, OnFail.COLLECT, false);

    private static final int MAX_NAMED = 10;
    private static final int MAX_ERROR_LENGTH = 300;

    /** Judges a set, and starts any message about it with the collector's {@code name}. */
    public Verdict judge(String name, ClosedSet set) {
        return judge(name, set, set.key());
    }

    /** Judges a set that goes back to the exchange that began it, so that no message needs to say which set it is. */
    public Verdict judgeReply(String name, ClosedSet set) {
        return judge(name, set, TextKey.SHARED);
    }

    private Verdict judge(String name, ClosedSet set, SetKey shownKey) {
        if (isFlawless(set)) {
            return new Verdict(Verdict.Kind.SEND, set.entries(), null, null);
        }
        List<Entry> items =
                set.entries().stream().filter(entry -> isItem(set, entry)).toList();
        String key = set.key().text();
        String notice = null;

        List<Entry> missing = required(set, Status.MISSING);
        boolean incomplete = set.mode().hasWires() ? !missing.isEmpty() : !set.complete();
        if (incomplete && set.completedBy().gaveUp() && !(set.mode().isBatch() && onTimeout == OnTimeout.PARTIAL)) {
            notice = name + ": " + gaveUp(set, shownKey, missing);
            if (onTimeout == OnTimeout.FAIL) {
                return raise(items, new CollectTimeoutException(notice, key, set.having(Status.MISSING)));
            }
            if (onTimeout == OnTimeout.DISCARD) {
                return new Verdict(Verdict.Kind.DISCARD, items, null, notice);
            }
        }

        List<Entry> failed = required(set, Status.FAILED);
        if (set.brokenBy() != null || (onFail == OnFail.FAIL && !failed.isEmpty())) {
            return raise(items, branchFailure(name, set, shownKey, failed));
        }

        if (set.mode().hasWires()) {
            List<Entry> anyFailed = items.isEmpty()
                    ? set.entries().stream()
                            .filter(entry -> entry.status() == Status.FAILED)
                            .toList()
                    : List.of();
            if (!anyFailed.isEmpty()) {
                // Omitting a failure means going on with the rest, and there is no rest.
                return raise(items, branchFailure(name, set, shownKey, anyFailed));
            }
            List<Entry> skipped = required(set, Status.SKIPPED);
            boolean failureWins = onFail == OnFail.COLLECT && !failed.isEmpty();
            boolean nothingCame = items.isEmpty() && set.entries().stream().noneMatch(e -> e.status() == Status.OK);
            if (requireAll && !skipped.isEmpty() && !failureWins) {
                String why = name + ": " + shownKey.describe() + " is not sent, because its run skipped "
                        + list(skipped, entry -> "wire '" + entry.source() + "'")
                        + ". To send what did arrive, set requireAll=false, or optional=true on the wire. If"
                        + " the sends are alternatives, give them the same wire=name.";
                return new Verdict(Verdict.Kind.SKIP, items, null, why);
            }
            if (nothingCame && notice != null) {
                return unsent(new CollectTimeoutException(notice, key, set.having(Status.MISSING)));
            }
            if (nothingCame) {
                return new Verdict(Verdict.Kind.SKIP, items, null, null);
            }
        }
        return new Verdict(Verdict.Kind.SEND, items, null, notice);
    }

    private static boolean isFlawless(ClosedSet set) {
        for (int i = 0; i < set.entries().size(); i++) {
            Entry entry = set.entries().get(i);
            if (entry.status() != Status.OK || !entry.hasValue()) {
                return false;
            }
        }
        return set.complete();
    }

    private boolean isItem(ClosedSet set, Entry entry) {
        boolean failureShown = onFail != OnFail.OMIT && !set.roster().isOptional(entry.source());
        return entry.hasValue() && (entry.status() == Status.OK || (entry.status() == Status.FAILED && failureShown));
    }

    private static List<Entry> required(ClosedSet set, Status status) {
        return set.entries().stream()
                .filter(entry -> entry.status() == status && !set.roster().isOptional(entry.source()))
                .toList();
    }

    private static Verdict raise(List<Entry> items, CollectException fault) {
        return new Verdict(Verdict.Kind.RAISE, items, fault, null);
    }

    private static Verdict unsent(CollectException cause) {
        return new Verdict(Verdict.Kind.SKIP, List.of(), cause, cause.getMessage() + "; nothing is left to send");
    }

    private static CollectException branchFailure(String name, ClosedSet set, SetKey shownKey, List<Entry> failed) {
        List<Object> names = failed.stream().map(set::nameOf).toList();
        return new BranchFailedException(
                name + ": " + failed(set, shownKey, failed), set.key().text(), names);
    }

    private static String gaveUp(ClosedSet set, SetKey shownKey, List<Entry> missing) {
        String start = shownKey.describe()
                + (set.completedBy() == CompletedBy.STOP ? " was still open at the stop: " : " timed out: ");
        String names = missing.isEmpty()
                ? ""
                : " ("
                        + list(
                                missing,
                                entry -> set.nameOf(entry)
                                        + (entry.error().isEmpty() ? "" : ", whose message failed: " + entry.error()))
                        + ")";
        if (set.mode().isBatch()) {
            return start + "the batch had only " + set.size() + (set.size() == 1 ? " message" : " messages");
        }
        if (set.expected() == Arrival.UNKNOWN) {
            return start + set.size() + " parts came, but none said how many there are" + names;
        }
        return start + missing.size() + " of " + set.expected() + " " + unit(set) + "s never came" + names;
    }

    private static String failed(ClosedSet set, SetKey shownKey, List<Entry> failed) {
        String where = TextKey.SHARED.equals(shownKey) ? "" : "in " + shownKey.describe() + ", ";
        if (set.brokenBy() == null) {
            return where + causes(set, failed);
        }
        return where + (set.mode() == Mode.AUTO ? "the split" : "the set") + " broke off: "
                + LogText.printable(set.brokenBy(), MAX_ERROR_LENGTH)
                + (failed.isEmpty() ? "" : " (" + causes(set, failed) + ")");
    }

    /** Gives each error once, as one failure before a fan-out fails every wire behind it. */
    private static String causes(ClosedSet set, List<Entry> failed) {
        Map<String, List<Entry>> byError = failed.stream()
                .limit(MAX_NAMED)
                .collect(Collectors.groupingBy(
                        entry -> LogText.printable(entry.error(), MAX_ERROR_LENGTH),
                        LinkedHashMap::new,
                        Collectors.toList()));
        StringJoiner causes = new StringJoiner("; ");
        byError.forEach((error, entries) -> causes.add(unit(set) + (entries.size() == 1 ? " " : "s ")
                + list(entries, entry -> "'" + set.nameOf(entry) + "'") + " failed: " + error));
        if (failed.size() > MAX_NAMED) {
            causes.add((failed.size() - MAX_NAMED) + " more failed");
        }
        return causes.toString();
    }

    private static String unit(ClosedSet set) {
        return set.mode().hasWires() ? "wire" : "part";
    }

    private static String list(List<Entry> entries, Function<Entry, String> text) {
        String named = entries.stream().limit(MAX_NAMED).map(text).collect(Collectors.joining(", "));
        return entries.size() > MAX_NAMED ? named + " and " + (entries.size() - MAX_NAMED) + " more" : named;
    }
}
