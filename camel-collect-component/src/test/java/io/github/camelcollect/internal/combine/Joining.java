package io.github.camelcollect.internal.combine;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcollect.JoinVectors;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.message.MessagePath;
import io.github.camelcollect.internal.options.Options;
import io.github.camelcollect.internal.options.Shapes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.function.Executable;

/** One set for a shape that is read from options. Wires are named a, b, c and so on unless a test names them. */
final class Joining {
    static final CamelContext CONTEXT = new DefaultCamelContext();
    private static final long NOW =
            ChronoUnit.MICROS.between(Instant.EPOCH, Instant.parse("2018-09-26T12:44:55.346562Z"));

    final List<String> warnings = new ArrayList<>();
    final List<String> discarded = new ArrayList<>();
    final Shape shape;
    private final List<Entry> entries = new ArrayList<>();

    Joining(Shape shape) {
        this.shape = shape;
    }

    static Joining with(Map<String, Object> given) {
        Options options = new Options(CONTEXT, given, Map.of());
        Shape shape = Shapes.read(options, MessagePath.BODY, null);
        options.refuseUnread("this shape");
        return new Joining(shape);
    }

    /** Takes each option as {@code name=value}. */
    static Joining with(String... options) {
        Map<String, Object> given = new LinkedHashMap<>();

        for (String option : options) {
            String[] parts = option.split("=", 2);
            given.put(parts[0], parts[1]);
        }
        return with(given);
    }

    static Object run(JoinVectors.Case vector) {
        Joining joining = with(vector.options());
        vector.messages().forEach(message -> joining.message(message.body(), message.headers(), Map.of()));
        return joining.result();
    }

    /** JSON written with single quotes. */
    static Object json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    static String assertFails(Class<? extends Exception> type, Executable action, String... words) {
        String message = assertThrows(type, action).getMessage();
        for (String word : words) {
            assertTrue(message.contains(word), message);
        }
        return message;
    }

    Joining values(Object... values) {
        for (Object value : values) {
            message(value, Map.of(), Map.of());
        }
        return this;
    }

    Joining jsons(String... texts) {
        for (String text : texts) {
            message(json(text), Map.of(), Map.of());
        }
        return this;
    }

    Joining message(Object value, Map<String, Object> headers, Map<String, Object> variables) {

        Entry.Details details =
                new Entry.Details(null, Values.text(headers.get("topic"), Converter.NONE), null, null, null, null);
        String wire = Character.toString('a' + entries.size() % 26);
        return entry(new Entry(wire, Status.OK, shape.admit(value), details)
                .keep(value, Entry.pairsOf(headers), variables, Map.of()));
    }

    Joining wire(String name, Object value, String matchOn) {
        Entry.Details details = new Entry.Details(null, null, null, matchOn, null, null);
        return entry(new Entry(name, Status.OK, shape.admit(value), details));
    }

    Joining entry(Entry entry) {
        entries.add(entry.place(entries.size(), NOW));
        return this;
    }

    Object result() {
        return result(TextKey.SHARED);
    }

    Object result(SetKey key) {
        int size = entries.size();
        ClosedSet set = new ClosedSet(
                key, Mode.SLOTS, CompletedBy.WIRES, entries, WireList.EMPTY, size, size, true, null, null, 0);
        List<Entry> items = entries.stream().filter(Entry::hasValue).toList();
        return shape.combine(new Shape.Input(
                items,
                set,
                () -> "set-1",
                warnings::add,
                (entry, reason) -> discarded.add(entry.source() + " " + reason.label())));
    }
}
