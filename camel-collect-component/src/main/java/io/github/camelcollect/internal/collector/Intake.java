package io.github.camelcollect.internal.collector;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Collect.Action;
import io.github.camelcollect.Collect.OnFail;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.LogText;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.Wire;
import io.github.camelcollect.internal.engine.WireIds;
import io.github.camelcollect.internal.message.EntryReader;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.MessageView;
import io.github.camelcollect.internal.message.PartReader;
import io.github.camelcollect.internal.message.Sender;
import io.github.camelcollect.internal.message.Warnings;
import io.github.camelcollect.internal.options.Settings;
import io.github.camelcollect.internal.options.WireSettings;
import io.github.camelcollect.internal.route.model.CollectorEndpoint;
import io.github.camelcollect.internal.route.plan.CollectorLayout;
import io.github.camelcollect.internal.route.plan.Correlation;
import io.github.camelcollect.internal.route.plan.Send;
import io.github.camelcollect.internal.tracking.SendContext;
import io.github.camelcollect.internal.tracking.TrackedKey;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Takes a send: works out its set and its place there, and has the rule add it. */
final class Intake {
    /** What a batch keeps to find a repeat, apart from the text of its value. */
    private static final int DISTINCT_BYTES = 100;

    private final CurrentSetup current;
    private final BranchOutcomes outcomes;
    private final Warnings warnings;
    private final BiFunction<Exchange, AsyncCallback, Sending> sendings;

    Intake(
            CurrentSetup current,
            BranchOutcomes outcomes,
            Warnings warnings,
            BiFunction<Exchange, AsyncCallback, Sending> sendings) {
        this.current = current;
        this.outcomes = outcomes;
        this.warnings = warnings;
        this.sendings = sendings;
    }

    boolean send(Exchange exchange, AsyncCallback callback, CollectorEndpoint endpoint) {
        Sending sending = sendings.apply(exchange, callback);
        try {
            // A run that began before its fan-out was removed still has its set.
            String problem = current.layout().noScope() == null ? current.problem() : null;
            if (problem != null) {

                throw new CollectException(problem);
            }
            Setup setup = current.get();
            WireSettings options = endpoint.wireSettings();
            Send send = setup.senders().of(exchange, endpoint);
            if (send == null) {
                // A step in a route was checked when that route started.
                endpoint.checkAgainst(setup.settings());
            }
            take(sending, setup, options, send);
        } catch (RuntimeException e) {
            sending.refuse(current.label(), e);
        }
        return sending.finish();
    }

    private void take(Sending sending, Setup setup, WireSettings options, @Nullable Send send) {
        sending.prepare(setup.settings(), options);
        Mode mode = setup.settings().mode();
        SendContext where = mode.isBatch() ? null : SendContext.of(sending.exchange, outcomes);
        Sender from = send == null ? options.sender(options.wire()) : send.sender();
        if (options.action() != null) {
            act(sending, setup, options, where);
        } else if (!mode.isBatch() && from.name() == null && isFromErrorHandler(sending.exchange, send, where)) {
            report(sending, where);
        } else if (options.each() == null) {
            add(sending, setup, options, from, where);
        } else {
            sending.addEach(setup, options, from, () -> add(sending, setup, options, from, where));
        }
    }

    private void add(Sending sending, Setup setup, WireSettings options, Sender from, @Nullable SendContext where) {
        Mode mode = setup.settings().mode();
        if (mode.isBatch()) {
            addToBatch(sending, setup, options, from);
        } else if (mode.hasWires()) {
            addToSlot(sending, setup, options, from, where);
        } else {
            addPart(sending, setup, options, from, where);
        }
    }

    private void addToBatch(Sending sending, Setup setup, WireSettings options, Sender from) {
        Settings settings = setup.settings();
        SetKey key = keyOf(sending.message, setup, options, null);
        EntryReader reader = settings.result().reader();
        Entry entry = reader.read(sending.message, sending.sender(from, options), null);
        long bytes = settings.rule().bounds().maxBytes() == 0 ? 0 : reader.sizeOf(entry, sending.message, from);
        Lookup changeOn = settings.changeOn();
        String change = changeOn == null ? null : changeOn.markedText(sending.message);
        Lookup distinctBy = settings.batch().distinctBy();
        String distinct = distinctBy == null
                ? null
                : required(distinctBy, sending.message, "no value to be told apart by, as distinctBy");
        if (distinct != null) {
            entry.message().weigh(entry.message().bytes() + DISTINCT_BYTES + 2L * distinct.length());
        }
        sending.add(
                setup,
                key,
                new Arrival(
                        entry,
                        0,
                        Arrival.UNKNOWN,
                        bytes,
                        change,
                        sending.predicate(setup, current.name()),
                        distinct,
                        null));
    }

    private void addToSlot(
            Sending sending, Setup setup, WireSettings options, Sender from, @Nullable SendContext where) {
        String name = from.name();
        Wire wire = setup.layout().roster().named(name);
        if (name != null && wire == null) {
            throw new CollectException("it has no wire '" + LogText.printable(name) + "', only "
                    + setup.layout().roster().names() + ". Use one of those, or add the name to the option wires.");
        }
        int id = wire == null ? WireIds.EXTRA : wire.id();
        SendContext keyed = where != null && wire != null && where.key() == null ? where : null;
        boolean optional = wire != null && wire.optional();
        if (keyed != null && !optional && setup.settings().judge().onFail() == OnFail.FAIL) {
            // A value that is refused must leave a keyed or shared set as it was, unless the set can do without it.
            keyed.delivered(id);
        }
        SetKey key = keyOf(sending.message, setup, options, where);
        if (wire == null && key instanceof RunKey) {
            throw new CollectException("its sets are per run, and this message came by no wire. Send it with a to in a"
                    + " route, or name its wire, as in " + current.label() + "?wire=a.");
        }
        if (wire == null) {
            warnings.once("a message came by no wire. It goes last in its set, and stands in for no wire. To"
                    + " name its wire, send it to " + current.label() + "?wire=…");
        }
        Entry entry = read(sending.message, setup, sending.sender(from, options), where);
        if (!optional && setup.settings().completionPredicate() == null) {
            entry.requireValue();
        }
        if (keyed != null) {
            keyed.delivered(id);
        }
        boolean skips = optional && !entry.hasValue();
        Entry filling = skips ? Entry.absent(name, Status.SKIPPED) : entry;
        // A wire's latest value stays until there is a newer one.
        if (!skips || setup.settings().mode() != Mode.LATEST) {
            sending.add(
                    setup,
                    key,
                    new Arrival(filling, id, Arrival.UNKNOWN, 0, null, sending.predicate(setup, current.name())));
        }
        if (skips) {
            sending.outbox.discarded(key, entry, DiscardReason.SKIPPED);
        }
        outcomes.warnIfFailed(entry, key);
        if (where != null && key instanceof RunKey) {
            where.delivered(id);
            if (options.reply()) {
                where.awaitsReply();
            }
        }
    }

    private void addPart(Sending sending, Setup setup, WireSettings options, Sender from, @Nullable SendContext where) {
        PartReader parts = setup.settings().parts();
        EntryReader reader = setup.settings().result().reader();
        MessageView message = sending.message;
        if (parts != null && where != null) {
            where.delivered(0);
        }
        SetKey key = keyOf(message, setup, options, where);
        Sender sender = sending.sender(from, options);
        Arrival arrival;
        if (parts == null) {
            SendContext part = Objects.requireNonNull(where);
            Entry entry = read(message, setup, sender, where);
            arrival = new Arrival(
                    entry, part.partIndex(), part.partCount(), 0, null, sending.predicate(setup, current.name()));
        } else {
            Throwable rejection = where == null ? null : where.takeRejection();
            arrival = rejection == null
                    ? parts.arrivalOf(message, reader, sender, sending.predicate(setup, current.name()))
                    : new Arrival(
                            reader.failed(message, sender, rejection, false, parts.parentPathOf(message)),
                            parts.indexOf(message),
                            parts.countOf(message),
                            0,
                            null,
                            null);
        }
        sending.add(setup, key, arrival);
        sending.showProgress();
        outcomes.warnIfFailed(arrival.entry(), key);
        if (parts == null && where != null) {
            where.delivered(0);
        }
    }

    private static Entry read(MessageView message, Setup setup, Sender sender, @Nullable SendContext where) {
        EntryReader reader = setup.settings().result().reader();
        Throwable rejection = where == null ? null : where.takeRejection();
        return rejection == null
                ? reader.read(message, sender, null)
                : reader.failed(message, sender, rejection, false, null);
    }

    /** An error handler's send is no wire: its message fills what the failed exchange still owed, if anything. */
    private void report(Sending sending, @Nullable SendContext where) {
        if (where == null || !where.report()) {
            sending.outbox.discarded(TextKey.SHARED, outcomes.unplacedReport(sending.message), DiscardReason.LATE);
        }
    }

    private void act(Sending sending, Setup setup, WireSettings options, @Nullable SendContext where) {
        Action action = options.action();
        boolean completes = action == Action.COMPLETE || action == Action.COMPLETE_ALL;
        boolean all = action == Collect.Action.COMPLETE_ALL || action == Collect.Action.RESET_ALL;
        sending.act(completes, all ? null : keyOf(sending.message, setup, options, where));
    }

    /** The dead letter channel has no step of its own. */
    private static boolean isFromErrorHandler(Exchange exchange, @Nullable Send send, @Nullable SendContext where) {
        return send != null || (Failures.isInErrorHandler(exchange) && (where == null || !where.isInDynamicStep()));
    }

    private SetKey keyOf(MessageView message, Setup setup, WireSettings options, @Nullable SendContext where) {
        Correlation correlation = setup.layout().correlation();
        if (correlation == Correlation.KEY || options.hasKey()) {
            return textKey(message, setup.settings(), options);
        }
        if (correlation == Correlation.SHARED) {
            return TextKey.SHARED;
        }
        TrackedKey run = where == null ? null : where.key();
        if (run == null && correlation == Correlation.SPLIT) {
            throw new CollectException("mode=auto rejoins a split or a loop, and this message is a part of none. "
                    + (options.action() == null
                            ? "For parts from a broker or another product, set correlate, partIndex and partCount."
                            : "A split's set ends by itself, so send the action from a part, or remove it."));
        } else if (run == null) {
            throw new CollectException(Objects.requireNonNullElse(
                    setup.layout().noScope(),
                    "its sets are per run, and this message belongs to no run that can reach all of "
                            + setup.layout().roster().names() + ". Send it through the route that fans out. "
                            + CollectorLayout.ADVICE));
        }
        return run;
    }

    static TextKey textKey(MessageView message, Settings settings, @Nullable WireSettings options) {
        Lookup lookup = options != null && options.hasKey() ? options.key() : settings.key();
        return new TextKey(required(lookup, message, "no key, as correlate"));
    }

    private static String required(@Nullable Lookup lookup, MessageView message, String lack) {
        String text = lookup == null ? null : lookup.text(message);
        if (text == null || text.isEmpty()) {
            throw new CollectException("the message has " + lack + (lookup instanceof MessagePath ? "=" + lookup : "")
                    + " finds nothing in it. Give every message a value there.");
        }
        return text;
    }
}
