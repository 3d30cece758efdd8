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
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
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
        List<Entry> items = where(set, entry -> isItem(set, entry));
        boolean hasWires = set.mode().hasWires();
        List<Entry> missing = required(set, Status.MISSING);
        boolean incomplete = hasWires ? !missing.isEmpty() : !set.complete();
        String notice = null;
        if (incomplete && set.completedBy().gaveUp() && !(set.mode().isBatch() && onTimeout == OnTimeout.PARTIAL)) {
            notice = name + ": " + gaveUp(set, shownKey, missing);
            if (onTimeout == OnTimeout.FAIL) {
                return new Verdict(Verdict.Kind.RAISE, items, timeout(set, notice), null);
            }
            if (onTimeout == OnTimeout.DISCARD) {
                return new Verdict(Verdict.Kind.DISCARD, items, null, notice);
            }
        }

        List<Entry> failed = required(set, Status.FAILED);
        if (set.brokenBy() != null || (onFail == OnFail.FAIL && !failed.isEmpty())) {
            return branchFailure(name, set, shownKey, items, failed);
        }
        List<Entry> anyFailed = where(set, entry -> entry.status() == Status.FAILED);
        if (hasWires && items.isEmpty() && !anyFailed.isEmpty()) {
            // Omitting a failure means going on with the rest, and there is no rest.
            return branchFailure(name, set, shownKey, items, anyFailed);
        }

        List<Entry> skipped = required(set, Status.SKIPPED);
        boolean failureWins = onFail == OnFail.COLLECT && !failed.isEmpty();
        if (hasWires && requireAll && !skipped.isEmpty() && !failureWins) {
            String why = name + ": " + shownKey.describe() + " is not sent, because its run skipped "
                    + list(skipped, entry -> "wire '" + entry.source() + "'")
                    + ". To send what did arrive, set requireAll=false, or optional=true on the wire. If"
                    + " the sends are alternatives, give them the same wire=name.";
            return new Verdict(Verdict.Kind.SKIP, items, null, why);
        }
        if (hasWires && items.isEmpty() && set.having(Status.OK).isEmpty()) {
            return notice == null
                    ? new Verdict(Verdict.Kind.SKIP, items, null, null)
                    : new Verdict(Verdict.Kind.SKIP, items, timeout(set, notice), notice + "; nothing is left to send");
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
        return where(set, entry -> entry.status() == status && !set.roster().isOptional(entry.source()));
    }

    private static List<Entry> where(ClosedSet set, Predicate<Entry> wanted) {
        return set.entries().stream().filter(wanted).toList();
    }

    private static CollectException timeout(ClosedSet set, String notice) {
        return new CollectTimeoutException(notice, set.key().text(), set.having(Status.MISSING));
    }

    private static Verdict branchFailure(
            String name, ClosedSet set, SetKey shownKey, List<Entry> items, List<Entry> failed) {
        String why = causes(set, failed);
        if (set.brokenBy() != null) {
            why = (set.mode() == Mode.AUTO ? "the split" : "the set") + " broke off: "
                    + LogText.printable(set.brokenBy(), MAX_ERROR_LENGTH) + (failed.isEmpty() ? "" : " (" + why + ")");
        }
        String text = name + ": " + (TextKey.SHARED.equals(shownKey) ? "" : "in " + shownKey.describe() + ", ") + why;
        List<Object> names = failed.stream().map(set::nameOf).toList();
        CollectException fault = new BranchFailedException(text, set.key().text(), names);
        return new Verdict(Verdict.Kind.RAISE, items, fault, null);
    }

    private static String gaveUp(ClosedSet set, SetKey shownKey, List<Entry> missing) {
        String start = shownKey.describe()
                + (set.completedBy() == CompletedBy.STOP ? " was still open at the stop: " : " timed out: ");
        Function<Entry, String> nameAndError = entry ->
                set.nameOf(entry) + (entry.error().isEmpty() ? "" : ", whose message failed: " + entry.error());
        String names = missing.isEmpty() ? "" : " (" + list(missing, nameAndError) + ")";
        if (set.mode().isBatch()) {
            return start + "the batch had only " + set.size() + (set.size() == 1 ? " message" : " messages");
        }
        if (set.expected() == Arrival.UNKNOWN) {
            return start + set.size() + " parts came, but none said how many there are" + names;
        }
        return start + missing.size() + " of " + set.expected() + " " + unit(set) + "s never came" + names;
    }

    /** Gives each error once, as one failure before a fan-out fails every wire behind it. */
    private static String causes(ClosedSet set, List<Entry> failed) {
        Map<String, List<Entry>> byError = new LinkedHashMap<>();
        for (Entry entry : failed.subList(0, Math.min(MAX_NAMED, failed.size()))) {
            String error = LogText.printable(entry.error(), MAX_ERROR_LENGTH);
            byError.computeIfAbsent(error, unused -> new ArrayList<>()).add(entry);
        }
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
