package io.github.camelcollect.internal.combine;

import static io.github.camelcollect.internal.combine.Joining.assertFails;
import static io.github.camelcollect.internal.combine.Joining.json;
import static io.github.camelcollect.internal.combine.Joining.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.dashjoin.jsonata.Jsonata;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Status;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.camel.component.jsonata.JsonataFrameBinding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReduceTest {
    private static Joining fold(String expression, String initial) {
        return with("reduce=" + expression, "initial=" + initial);
    }

    @Test
    void readsHeadersVariablesAndJsonText() {
        Joining joining = fold("[payload.n, msg.Topic, ch.fhir.id, at, $keys($)]", "0")
                .message(
                        "{\"n\":1}".getBytes(UTF_8),
                        new TreeMap<>(Map.of("topic", "t", "at", Instant.EPOCH)),
                        Map.of("fhir", Map.of("id", 2)));
        assertEquals(json("[1,'t',2,'1970-01-01T00:00:00Z','payload','at','topic','ch']"), joining.result());
    }

    @Test
    void aHeaderThatIsNotNamedIsNotRead() {
        List<Object> cycle = new ArrayList<>();
        cycle.add(cycle);
        assertEquals(
                1,
                fold("$A + payload", "0")
                        .message(1, Map.of("x", cycle), Map.of())
                        .result());
    }

    @Test
    void aFieldThatOneMessageLacksCanCountAsZero() {
        assertFails(
                CombineException.class,
                fold("$A + payload.n", "0").jsons("{'n':1}", "{}", "{'n':2}")::result,
                "wire 'b' (index 1)",
                "gave no value",
                "$sum([payload.n])");
        assertEquals(
                3,
                fold("$A + $sum([payload.n])", "0")
                        .jsons("{'n':1}", "{}", "{'n':2}")
                        .result());
    }

    @Test
    void positionsAreTheWiresOwn() {
        Joining joining = fold("$A & $I & '/' & $N", "\"\"")
                .entry(Entry.absent("a", Status.SKIPPED))
                .values("x");
        assertEquals("1/1", joining.result());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            $clone(payload)                               ; {'id':9007199254740993,'rows':[{'p':19.90},{'p':null}]}
            payload ~> |$|{'n': $I}, 'rows'|              ; {'id':9007199254740993,'n':0}
            payload.rows ~> |$[0]|{'twice': p * 2}|       ; [{'p':19.90,'twice':39.8},{'p':null}]
            payload ~> |$|{'rows': rows[0] ~> |$|{}|}|    ; {'id':9007199254740993,'rows':{'p':19.90}}
            $map([payload], |$|{}, ['rows']|)             ; {'id':9007199254740993}
            (|$|{}, 'rows'| ~> |$|{'n': 1}|)(payload)     ; {'id':9007199254740993,'n':1}
            ($p := payload ~> |rows|{'p': 0}|).rows[0].p  ; 0
            [$exists(payload ~> |rows|{'p': 0}|), payload.rows[0].p] ; [true,19.90]
            $exists(nothing ~> |$|{}|)                    ; false
            """)
    void copiesAreExactAndLeaveTheirOriginal(String expression, String expected) {
        Joining joining = fold(expression, "0").jsons("{'id':9007199254740993,'rows':[{'p':19.90},{'p':null}]}");
        assertEquals(expected.replace('\'', '"'), Json.write(joining.result()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            $map(payload, $match(?, /^\\w+/)).match         ; ['Ada','Bo']
            $map(payload, $substring(?, 1))                ; ['da L','o K']
            $map(payload, $split(?, ' '))                  ; [['Ada','L'],['Bo','K']]
            $map([1.26, 2.26], $round(?))                  ; [1,2]
            $map(payload, function($v, $w) {$v & $w}(?))   ; ['Ada L','Bo K']
            """)
    void aPartialApplicationTakesOnlyWhatIsLeftOpen(String expression, String expected) {
        assertEquals(
                json(expected), fold(expression, "0").jsons("['Ada L','Bo K']").result());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            $max([payload, 1])                         ; 9007199254740993
            $average([0.1, 0.2, 0.3]) = (0.1+0.2+0.3)/3 ; true
            $formatNumber(2.675, '0.00')               ; '2.68'
            $formatInteger(-0.5, '0')                  ; '-1'
            [$base64encode('é'), $base64decode('6Q')]  ; ['6Q==','é']
            $decodeUrl('a%2Fb%20c+')                   ; 'a%2Fb c+'
            $map(null, $type)                          ; 'null'
            """)
    void theCorrectedFunctionsFollowJsonata(String expression, String expected) {
        assertEquals(
                json(expected), fold(expression, "0").values(9007199254740993L).result());
    }

    @Test
    void numbersThatPassThroughKeepEveryDigit() {
        String json =
                "{\"a\":9007199254740993,\"b\":19.90,\"c\":0.12345678901234567890,\"d\":123456789012345678901234567890}";
        assertEquals(
                json,
                Json.write(fold("$merge([$A, payload])", "{}").values(json).result()));
        assertEquals(
                "19.9|true",
                fold("payload.b & '|' & (payload.b = 19.9)", "0").values(json).result());
    }

    @Test
    void changingAResultDoesNotChangeTheNext() {
        Joining joining = fold("$A", "{\"list\":[1]}").values(1);
        ((List<?>) ((Map<?, ?>) joining.result()).get("list")).clear();
        assertEquals(json("{'list':[1]}"), joining.result());
    }

    @Test
    void threadsShareNothing() {
        Shape shape = fold(
                        "($old := $kept; $kept := payload; $exists($old) ? -1 : $A + $sum($map([$kept], function($v) {$v})))",
                        "0")
                .shape;
        IntStream.range(0, 5000)
                .parallel()
                .forEach(i ->
                        assertEquals(3 * i, new Joining(shape).values(i, i, i).result()));
    }

    @Test
    void longFoldsOfAppendAndMerge() {
        Object[] numbers = IntStream.range(0, 20_000).boxed().toArray();
        assertEquals(
                List.of(numbers),
                fold("$append($A, payload)", "[]").values(numbers).result());
        Map<String, Object> expected = new HashMap<>();
        IntStream.range(15_000, 20_000).forEach(i -> expected.put("k" + i % 5000, i));
        assertEquals(
                expected,
                fold("$merge([$A, {'k' & payload % 5000: payload}])", "{}")
                        .values(numbers)
                        .result());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "($f := function() {$f()}; $f())",
                "true and ($f := function() {$f()}; $f())",
                "$eval('($f := function() {$f()}; $f())')",
                "$contains(payload, /(.*a){40}$/)",
                "$replace(payload, /(.*a){40}$/, '')",
                "[1][$$.payload ~> /(.*a){40}$/]"
            })
    void runawaysAreStopped(String expression) {
        Joining joining =
                with("reduce=" + expression, "initial=0", "reduceTimeout=30").values("a".repeat(60) + "!");
        assertFails(CombineException.class, joining::result, "30 ms", "reduceTimeout");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ($f := function() {1 + $f()}; $f()) | deep
            $pad('', 2000000000)                | characters
            $A + payload                        | right side of the "+" operator
            $A < payload                        | same data type
            $merge([{}, payload])               | $merge cannot take the items
            $number(payload)                    | no number
            $toMillis(payload)                  | ISO 8601
            -payload                            | negate
            $nope(payload)                      | $nope
            $error('too low')                   | too low
            $uppercase([payload])               | "uppercase" does not match
            $fromMillis(0, '[Y]-[M')            | closing bracket
            """)
    void failuresNameTheWireAndTheCauseButNotTheValue(String expression, String cause) {
        String message = assertFails(
                CombineException.class,
                fold(expression, "0").values("secret")::result,
                "wire 'a' (index 0), which is text",
                cause);
        assertFalse(message.contains("secret"), message);
    }

    @Test
    void usersBindTheirOwnFunctions() {
        JsonataFrameBinding binding =
                frame -> frame.bind("twice", (Jsonata.Fn1<Number, Integer>) n -> 2 * n.intValue());
        Map<String, Object> options =
                Map.of("reduce", "$A + $twice(payload)", "initial", 0, "fixup", "$twice($A)", "frameBinding", binding);
        assertEquals(12, with(options).values(1, 2).result());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void expressionsComeFromFilesAsPeopleSaveThem(String charset, @TempDir Path folder) throws Exception {
        Path file =
                Files.writeString(folder.resolve("sum.jsonata"), "\uFEFF$A\r\n+ payload\r\n", Charset.forName(charset));
        assertEquals(3, fold("resource:file:" + file, "0").values(1, 2).result());
    }
}
