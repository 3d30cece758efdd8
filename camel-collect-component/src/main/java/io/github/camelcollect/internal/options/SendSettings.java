package io.github.camelcollect.internal.options;

import static io.github.camelcollect.internal.options.Options.refuseIf;

import io.github.camelcollect.Collect.Action;
import io.github.camelcollect.Collect.Join;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.message.CompositeKey;
import io.github.camelcollect.internal.message.Lookup;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.message.Sender;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The options of one send, read and checked.
 *
 * @param await true with {@code reply} too
 * @param others the collector's options that the send repeats, which must be the same as on the {@code from}
 */
public record SendSettings(
        @Nullable String wire,
        boolean optional,
        boolean sticky,
        boolean await,
        boolean reply,
        @Nullable Action action,
        @Nullable MessagePath each,
        @Nullable MessagePath source,
        @Nullable Lookup key,
        @Nullable String matchOn,
        @Nullable Boolean copy,
        @Nullable MessageId messageId,
        Map<String, Object> others) {

    public static SendSettings read(Options options) {
        String wire = options.text("wire");
        options.refuseIf(wire != null && wire.isBlank(), "wire", "Give the wire a name, or remove the option.");
        Action action = options.choice("action", Action.class);
        String addsNothing = "A send with an action is no wire and adds nothing. Remove one of the two.";
        for (String name : List.of("wire", "optional", "sticky", "await", "reply", "each", "messageId")) {
            options.fits(name, action == null ? null : addsNothing);
        }
        boolean keyed = Settings.correlate(options, Mode.SLOTS) == Settings.Correlate.KEY;
        boolean reply = options.flag("reply", false);
        boolean await = options.flag("await", reply);
        options.refuseIf(reply && !await, "reply", "A reply has to be awaited. Remove await=false.");
        options.refuseIf(
                reply && options.isGiven("each"),
                "reply",
                "The items of a list may be in many sets, and the sender can take only one reply. Use await=true.");
        Matches.paths("matchOn", options.text("matchOn", ""));
        SendSettings send = new SendSettings(
                wire == null ? null : wire.strip(),
                options.flag("optional", false),
                options.flag("sticky", false),
                await,
                reply,
                action,
                Expressions.target(options, "each"),
                Expressions.path(options, "source"),
                keyed ? Expressions.key(options, "correlate") : null,
                options.text("matchOn"),
                options.isGiven("copy") ? options.flag("copy", true) : null,
                MessageId.read(options),
                options.unread());
        if (!keyed && options.isGiven("correlate")) {
            send.others.put("correlate", options.text("correlate", ""));
        }
        return send;
    }

    /** A send with these options, by the wire of this name. */
    public Sender sender(@Nullable String name) {
        return new Sender(name, source, matchOn, null);
    }

    /** The option {@code copy}, this send's or else the collector's. */
    public boolean copies(Settings collector) {
        return copy == null ? collector.result().copies() : copy;
    }

    /** Whether the value keeps its slot after its first set. */
    public boolean stays(Settings collector) {
        return sticky || collector.mode() == Mode.LATEST;
    }

    public boolean hasKey() {
        return key != null;
    }

    /** Throws {@link IllegalArgumentException} if this send does not fit that collector. */
    public void checkAgainst(Settings collector) {
        Options from = collector.options();
        others.forEach((name, value) -> {
            Object theirs = from.value(name);
            if (theirs == null || !plain(theirs, from).equals(plain(value, from))) {
                throw new IllegalArgumentException("The send has " + name + "=" + value + ", but the from has "
                        + (theirs == null ? "no " + name : name + "=" + theirs) + ". Set " + name
                        + " on the from only.");
            }
        });
        boolean keyed = key != null || collector.key() != null;
        boolean keyMatch = collector.result().kind() == Shapes.Kind.KEY_MATCH;
        refuseIf(
                key != null
                        && collector.key() != null
                        && CompositeKey.sizeOf(key) != CompositeKey.sizeOf(collector.key()),
                "The send's correlate has " + CompositeKey.sizeOf(key)
                        + " fields and the from's has another number, so their keys could not be told apart. Give each as many, in the same order.");
        refuseIf(optional && !collector.mode().hasWires(), "Option optional is used only by mode=slots. Remove it.");
        refuseIf(
                messageId != null && collector.storage() == null,
                "Option messageId needs the option dataSource on the from. Add that, or remove messageId.");
        boolean cross = keyMatch && from.choice("join", Join.FULL) == Join.CROSS;
        refuseIf(matchOn != null && cross, "Option matchOn is not used by join=cross. Remove it.");
        refuseIf(matchOn != null && !keyMatch, "Option matchOn is used only by combine=keyMatch. Remove it.");
        refuseIf(
                key != null && collector.rejoinsCamelSplits(),
                "Option correlate is not used by mode=auto over Camel's splits. Remove it, or set partIndex and partCount on the from.");
        refuseIf(
                key != null && collector.correlate() != Settings.Correlate.KEY && from.isGiven("correlate"),
                "The send's correlate gives a key, but the from's says that there is none. Remove one of the two.");
        refuseIf(
                action == null && keyMatch && !cross && matchOn == null && !Matches.haveFields(from),
                "combine=keyMatch needs the option matchOn, on the from or on every send, or match[n].on. Add it, as in matchOn=id.");
        refuseIf(
                key != null && collector.batch().sendEmpty(),
                "The from has sendEmpty=true, which is for windows without a key. Remove one of the two.");
        boolean perRun = !keyed
                && (collector.rejoinsCamelSplits()
                        || (collector.mode() == Mode.SLOTS && collector.correlate() != Settings.Correlate.NONE));
        if (sticky && collector.mode() != Mode.LATEST) {
            checkSticky(collector, perRun);
        }
        if (await) {
            checkWaiting(collector, keyed, perRun);
        }
        refuseIf(
                each != null && perRun,
                "Option each needs a batch mode or a key, as all the items of a list are of one run. Set correlate, or remove each.");
    }

    private void checkSticky(Settings collector, boolean perRun) {
        refuseIf(collector.mode() != Mode.SLOTS, "Option sticky is used only by mode=slots. Remove it.");
        refuseIf(
                perRun,
                "Option sticky keeps a value for later sets, and a run has only one. Set correlate to a key, or to none for one shared value.");
        refuseIf(
                await,
                "Option sticky keeps a value that no set may ever need, so its sender could wait for ever. Remove await and reply.");
        refuseIf(
                collector.rule().limits().rememberFor() != 0,
                "Option sticky is for keys with many sets, and rememberFor lets a key have one. Set rememberFor=0 on the from.");
    }

    private void checkWaiting(Settings collector, boolean keyed, boolean perRun) {
        String option = reply ? "Option reply=true" : "Option await=true";
        refuseIf(
                reply && collector.storage() != null,
                option + " is not used with dataSource, where a set may leave on another node. Remove it.");
        if (collector.storage() != null && !perRun) {
            return;
        }

        refuseIf(
                reply
                        ? collector.rejoinsCamelSplits()
                        : collector.mode() != Mode.LATEST && !collector.mode().isBatch() && !keyed,
                option
                        + " needs a batch mode or a key, or a run would wait for itself. Set correlate, or reply with a strategy such as Collect.merged().");
        // Whether a run ends by itself follows from its routes, and is checked with them.
        refuseIf(
                !perRun && !collector.rule().isTimed(),
                option + " could wait for ever. Set window, timeout or deadline on the from.");
        refuseIf(
                collector.rule().keep() != RuleSettings.Keep.ALL,
                option + " needs its message held, which keep="
                        + collector.rule().keep().label() + " does not do. Remove one of the two.");
    }

    /** One value has several spellings, such as keep-first and keepFirst, or a bean and its {@code #name}. */
    private static Object plain(Object value, Options options) {
        String text = value.toString().strip();
        if (value instanceof String && text.startsWith("#")) {
            return Objects.requireNonNullElse(
                    options.context().getRegistry().lookupByName(text.replaceFirst("#(bean:)?", "")), text);
        }
        boolean scalar = value instanceof String || value instanceof Number || value instanceof Boolean;
        return scalar ? text.replaceAll("[-\\s]", "").toLowerCase(Locale.ROOT) : value;
    }
}
