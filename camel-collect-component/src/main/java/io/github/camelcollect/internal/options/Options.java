package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.message.CamelConverter;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.support.EndpointHelper;
import org.apache.camel.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Options by name, as text or already typed. It notes which ones are read, so the code that uses an option is the only
 * statement of where it applies: one that was given and never read is refused, and an unread default does no harm.
 *
 * <p>Every refusal is an {@link IllegalArgumentException} that names the option and the fix.
 */
public final class Options {
    /** A century, which keeps sums of microseconds far from overflow. */
    private static final long MAX_MILLIS = Duration.ofDays(36_500).toMillis();

    private static final Pattern DURATION = Pattern.compile("\\d+|(\\d+(ms|[dhms]))+|P.+", Pattern.CASE_INSENSITIVE);

    private static final Set<String> OF_WINDOWS = Set.of("window", "slide", "grace");
    private static final Pattern MONTHS = Pattern.compile("\\s*\\d+\\s*M\\s*");

    private final CamelContext context;
    private final Map<String, Object> given;
    private final Map<String, Object> defaults;
    private final Set<String> read = ConcurrentHashMap.newKeySet();

    public Options(CamelContext context, Map<String, Object> given, Map<String, Object> defaults) {
        this.context = context;
        this.given = given;
        this.defaults = defaults;
    }

    public CamelContext context() {
        return context;
    }

    /** Whether any of these options was given here, not as a default. This does not count as reading it. */
    public boolean isGiven(String... names) {
        return Stream.of(names).anyMatch(given::containsKey);
    }

    /** Whether any of these options has a value, be it a default. */
    boolean isSet(String... names) {
        return Stream.of(names).anyMatch(name -> value(name) != null);
    }

    Set<String> given() {
        return given.keySet();
    }

    Converter converter() {
        return CamelConverter.of(context);
    }

    public @Nullable Object value(String name) {
        read.add(name);
        return given.getOrDefault(name, defaults.get(name));
    }

    public @Nullable String text(String name) {
        Object value = value(name);
        return value == null ? null : value.toString();
    }

    public String text(String name, String otherwise) {
        return Objects.requireNonNullElse(text(name), otherwise);
    }

    /** Whether the option is this word, in any case. */
    boolean is(String name, String word) {
        return text(name, "").strip().equalsIgnoreCase(word);
    }

    /** A comma-separated list, empty if the option is not set. */
    public List<String> list(String name) {
        return Arrays.stream(text(name, "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public boolean flag(String name, boolean otherwise) {
        String text = text(name, Boolean.toString(otherwise)).strip();
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw invalid(name, "Use true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    public long number(String name, long otherwise, long least, long most) {
        return value(name) == null ? otherwise : parsed(name, () -> parseNumber(text(name, ""), least, most));
    }

    /** Throws {@link IllegalArgumentException} with the fix. */
    static long parseNumber(String text, long least, long most) {
        try {
            long number = Long.parseLong(text.strip());
            if (number < least || number > most) {
                throw new NumberFormatException();
            }
            return number;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("Use a whole number from " + least + " to " + most + ".", e);
        }
    }

    /** What the parser gives. If it throws {@link IllegalArgumentException}, the option is refused with that fix. */
    <T> T parsed(String name, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    public int positiveInt(String name, int otherwise) {
        return (int) number(name, otherwise, 1, Integer.MAX_VALUE);
    }

    public Duration duration(String name, Duration otherwise) {
        if (OF_WINDOWS.contains(name) && MONTHS.matcher(text(name, "")).matches()) {
            throw invalid(
                    name,
                    "It is ambiguous, as M could mean months, which have no fixed length. Write m for minutes, or give days, as in 30d.");
        }
        return value(name) == null ? otherwise : parsed(name, () -> parseDuration(text(name, "")));
    }

    long micros(String name, Duration otherwise) {
        return TimeUnit.MICROSECONDS.convert(duration(name, otherwise));
    }

    /** Throws {@link IllegalArgumentException} with the fix. */
    static Duration parseDuration(String text) {
        String fix = "Use a duration such as 500, 5s or 1m30s.";
        String compact = text.replace(" ", "");
        // Camel's parser reads whatever it does not understand as 0, which here would mean "wait for ever".
        if (compact.length() > 40 || !DURATION.matcher(compact).matches()) {
            throw new IllegalArgumentException(fix);
        }
        try {
            boolean iso = Character.toUpperCase(compact.charAt(0)) == 'P';
            long millis = iso
                    ? Duration.parse(compact).toMillis()
                    : TimeUtils.toMilliSeconds(compact.toLowerCase(Locale.ROOT));
            if (millis < 0 || millis > MAX_MILLIS) {
                throw new ArithmeticException();
            }
            return Duration.ofMillis(millis);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(fix, e);
        }
    }

    /** One of an enum's constants, in any case and with any dashes. */
    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        List<String> labels = choices.stream()
                .map(choice -> choice instanceof Named named ? named.label() : Named.labelOf(choice.name()))
                .toList();
        return value(name) == null ? null : choices.get(labels.indexOf(label(name, labels)));
    }

    String label(String name, List<String> labels) {
        return labels.stream()
                .filter(text(name, "").replaceAll("[-_\\s]", "")::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> invalid(name, "Use one of " + String.join(", ", labels) + "."));
    }

    public <E extends Enum<E>> E choice(String name, E otherwise) {
        return Objects.requireNonNullElse(choice(name, otherwise.getDeclaringClass()), otherwise);
    }

    /** An object given as itself or as {@code #name}. */
    public <T> @Nullable T bean(String name, Class<T> type) {
        Object value = value(name);
        if (value == null || (type.isInstance(value) && !(value instanceof String))) {
            return type.cast(value);
        }
        try {
            return EndpointHelper.resolveReferenceParameter(context, value.toString(), type, true);
        } catch (RuntimeException e) {
            IllegalArgumentException refusal =
                    invalid(name, "Name a bean of type " + type.getName() + " in the registry, as #name.");
            refusal.initCause(e);
            throw refusal;
        }
    }

    /**
     * Whether an option applies here. A default on the component is meant for the collectors that it fits, so one that
     * does not is passed over, while an option that was given is refused.
     *
     * @param misfit why it does not fit, and the fix; null if it does
     */
    boolean fits(String name, @Nullable String misfit) {
        if (misfit != null && isGiven(name)) {
            throw invalid(name, misfit);
        }
        return misfit == null;
    }

    void refuseIf(boolean wrong, String name, String fix) {
        if (wrong) {
            throw invalid(name, fix);
        }
    }

    /** For what is wrong with several options together, or with an option in its place. */
    public static void refuseIf(boolean wrong, String why) {
        if (wrong) {
            throw new IllegalArgumentException(why);
        }
    }

    public IllegalArgumentException invalid(String name, String fix) {
        return new IllegalArgumentException("Option " + name + "=" + value(name) + " is not valid. " + fix);
    }

    /** The refusal for the lack of an option that {@code needer}, such as {@code mode=count}, needs. */
    public static IllegalArgumentException missing(String name, String needer, String example) {
        return new IllegalArgumentException(
                needer + " needs the option " + name + ". Add it, as in " + name + "=" + example + ".");
    }

    static void require(boolean satisfied, String name, String needer, String example) {
        if (!satisfied) {
            throw missing(name, needer, example);
        }
    }

    /** The options that were given and have not been read. */
    public Map<String, Object> unread() {
        Map<String, Object> unread = new LinkedHashMap<>(given);
        unread.keySet().removeAll(read);
        return unread;
    }

    /** Refuses any option that was given but that {@code setting}, such as {@code mode=count}, did not read. */
    public void refuseUnread(String setting) {
        unread().keySet().stream().findFirst().ifPresent(name -> {
            throw new IllegalArgumentException("Option " + name + " is not used by " + setting
                    + ". Remove it, or choose a mode or shape that uses it.");
        });
    }
}
