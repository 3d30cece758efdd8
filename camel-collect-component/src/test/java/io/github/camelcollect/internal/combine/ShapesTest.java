package io.github.camelcollect.internal.combine;

import static io.github.camelcollect.internal.combine.Joining.assertFails;
import static io.github.camelcollect.internal.combine.Joining.json;
import static io.github.camelcollect.internal.combine.Joining.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.engine.WireList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapesTest {
    record Line(int line) {}

    private static Entry unlabelled(String source, Object value) {
        return new Entry(source, Status.OK, value, Entry.Details.NONE);
    }

    @Test
    void arrayParsesJsonOnlyWhenAsked() {
        assertEquals(List.of("[1]"), with().values("[1]").result());
        assertEquals(
                json("[[1],'x']"), with("parseJson=true").values("[1]", "x").result());
        assertThrows(CollectException.class, () -> with("parseJson=true").values("{"));
    }

    @Test
    void timestampsGoInObjectsAndAroundOtherValues() {
        assertEquals(
                json("[{'timestamp':'T','line':1},{'timestamp':'T','value':84},{'timestamp':5}]"
                        .replace("T", "2018-09-26T12:44:55.346562Z")),
                with("addTimestamp=true")
                        .values(new Line(1), 84, "{\"timestamp\":5}")
                        .result());
    }

    @Test
    void objectLosesNoValueThatHasNoLabel() {
        Joining joining = with("combine=object")
                .message("labelled", Map.of("topic", "2"), Map.of())
                .entry(unlabelled("w", 1))
                .entry(unlabelled("w", 2))
                .entry(unlabelled("alone", 3))
                .entry(unlabelled(null, 4));
        assertEquals(json("{'2':'labelled','1':1,'2_':2,'alone':3,'4':4}"), joining.result());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            last   | false | {'p':2,'o':{'y':2,'z':2}}
            first  | false | {'p':1,'o':{'x':1,'z':1}}
            suffix | false | {'p_a':1,'p_b':2,'o_a':{'x':1,'z':1},'o_b':{'y':2,'z':2}}
            last   | true  | {'p':2,'o':{'x':1,'z':2,'y':2}}
            first  | true  | {'p':1,'o':{'x':1,'z':1,'y':2}}
            suffix | true  | {'p_a':1,'p_b':2,'o':{'x':1,'z_a':1,'z_b':2,'y':2}}
            """)
    void clashes(String onClash, String deep, String expected) {
        Joining joining = with("combine=merged", "onClash=" + onClash, "deep=" + deep)
                .jsons("{'p':1,'o':{'x':1,'z':1}}", "{'p':2,'o':{'y':2,'z':2}}");
        assertEquals(json(expected), joining.result());
    }

    @Test
    void onlyDifferentValuesFail() {
        Joining joining =
                with("combine=merged", "onClash=fail").jsons("{'o':{'x':1,'y':[2]}}", "{'o':{'y':[2.0],'x':1}}");
        assertEquals(json("{'o':{'x':1,'y':[2]}}"), joining.result());
        assertFails(CombineException.class, joining.jsons("{'o':1}")::result, "'o'", "wire 'a'", "wire 'c'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            last   | {'x':1} | 5       | {'y':2} | {'o':{'y':2}}
            last   | 5       | {'x':1} | {'y':2} | {'o':{'x':1,'y':2}}
            last   | {'x':1} | {'y':2} | 5       | {'o':5}
            first  | {'x':1} | 5       | {'y':2} | {'o':{'x':1,'y':2}}
            first  | 5       | {'x':1} | {'y':2} | {'o':5}
            suffix | {'x':1} | {'y':2} | 5       | {'o_a':{'x':1},'o_b':{'y':2},'o_c':5}
            """)
    void aDeepMergeStopsAtAValueThatIsNoObject(String onClash, String a, String b, String c, String expected) {
        Joining joining = with("combine=merged", "deep=true", "onClash=" + onClash)
                .jsons("{'o':" + a + "}", "{'o':" + b + "}", "{'o':" + c + "}");
        assertEquals(json(expected), joining.result());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'x':1}   | {'x':2}
            {'x':1}   | {'x':1,'y':1}
            [1,2]     | [1,3]
            [1,2]     | [2,2]
            [1]       | [1,1]
            [{'x':1}] | [{'y':1}]
            """)
    void valuesThatDifferDeepInsideClash(String a, String b) {
        Joining joining = with("combine=merged", "onClash=fail").jsons("{'o':" + a + "}", "{'o':" + b + "}");
        assertFails(CombineException.class, joining::result, "'o'", "wire 'a'", "wire 'b'");
    }

    @Test
    void aSuffixNeverOverwrites() {
        assertEquals(
                json("{'p_a_':1,'p_b':2,'p_a':3}"),
                with("combine=merged", "onClash=suffix")
                        .jsons("{'p':1}", "{'p':2,'p_a':3}")
                        .result());
    }

    @ParameterizedTest
    @ValueSource(strings = {"merged", "bytes"})
    void aMisfitIsRefusedByItsTypeAlone(String shape) {
        String refusal = assertFails(
                CollectException.class, () -> with("combine=" + shape).values(4711), "a number (Integer)");
        assertFalse(refusal.contains("4711"));
    }

    @Test
    void concatReadsEveryListAndKeepsOtherValuesWhole() {
        assertEquals(
                Arrays.asList(1, 2, 3, "x", new Line(1), null),
                with("combine=concat")
                        .values(List.of(), "[1,2]", new int[] {3}, "x", new Line(1), null)
                        .result());
    }

    @Test
    void zip() {
        Object[] lists = {List.of(new Line(1), new Line(2)), "[{\"text\":\"Hi\"}]"};
        assertEquals(
                json("[{'line':1,'text':'Hi'},{'line':2}]"),
                with("combine=zip").values(lists).result());
        assertEquals(
                json("[{'line':1,'text':'Hi'}]"),
                with("combine=zip", "zipLength=shortest").values(lists).result());
        assertFails(
                CombineException.class, with("combine=zip", "zipLength=equal").values(lists)::result, "has 2", "has 1");
        assertFails(CollectException.class, () -> with("combine=zip").jsons("[{},'x']"), "index 1", "text");
    }

    @Test
    void stringKeepsJsonTextAndPrintsTheRest() {
        Object[] values = {"{ \"a\" : 1.0", new Line(1), "\uFEFFé".getBytes(UTF_8), new BigDecimal("1.50"), 1e-7, 1e20};
        assertEquals(
                "{ \"a\" : 1.0 {\"line\":1} é 1.50 1e-7 100000000000000000000",
                with("combine=string", "joiner=\\s").values(values).result());
    }

    @Test
    void firstIsUnwrapped() {
        assertEquals(
                1,
                with("combine=first")
                        .entry(Entry.absent("a", Status.SKIPPED))
                        .values(1, 2)
                        .result());
        assertNull(with("combine=first").result());
    }

    @Test
    void summaryHasEveryPart() {
        Entry.Details failure = new Entry.Details(Map.of("error", "no"), null, null, null, null, null);
        Joining joining = with("combine=summary")
                .values("x")
                .entry(new Entry("b", Status.FAILED, Map.of(), failure))
                .entry(Entry.absent("c", Status.SKIPPED));
        assertEquals(json("""
                {'summary':[{'index':0,'status':'ok','record':'x','iterationPath':'1.0'},
                  {'index':1,'status':'error','record':{'error':'no'},'iterationPath':'1.1'},
                  {'index':2,'status':'skipped','record':null,'iterationPath':'1.2'}],
                 '_iterating':false,'mergeInfo':{'level':1,'groupKey':'set-1','totalItems':3}}"""), joining.result(new RunKey("run", 0, "1", WireList.EMPTY)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            combine=list                               | Use one of array
            combine=bean                               | #bean
            joiner=x                                   | joiner is not used
            combine=concat&deep=true                   | deep is not used
            combine=bytes&joinerBytes=256              | 0 to 255
            combine=bytes&joinerBytes=1&joiner=x       | Remove one
            combine=keyMatch&matchOn=a..b              | Option matchOn
            combine=keyMatch&match[0].list=a,b         | match[0].list is not known
            combine=keyMatch&match[0].on=id            | match[0].lists needs
            combine=keyMatch&match[0].lists=a.r,b&match[1].lists=c.r,d | match[1].target
            combine=reduce                             | needs the option reduce
            reduce=$A                                  | needs the option initial
            reduce=$A&initial=abc                      | Use JSON
            reduce=$A +&initial=0                      | Option reduce
            reduce=$A&initial=0&fixup=(                | Option fixup
            reduce=resource:classpath:nope&initial=0   | cannot be read
            reduce=$A&initial=0&combine=array          | is not used
            """)
    void badOptionsAreRefused(String options, String words) {
        assertFails(IllegalArgumentException.class, () -> with(options.split("&", -1)), words);
    }

    @Test
    void anyJoinerIsReadOrRefused() {
        Random random = new Random(2);
        String letters = "\\\\ns0,,1259 -[]x";
        for (int i = 0; i < 10_000; i++) {
            StringBuilder built = new StringBuilder();
            random.ints(random.nextInt(6), 0, letters.length()).forEach(at -> built.append(letters.charAt(at)));
            String text = built.toString();
            assertEquals(
                    text.replace("\\n", "\n").replace("\\s", " ").replace("\\0", "\0"),
                    new String(Joiner.ofText(text).bytes(), UTF_8));
            try {
                assertEquals(
                        Pattern.compile("\\d+").matcher(text).results().count(),
                        Joiner.ofNumbers(text).bytes().length);
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().contains("0 to 255"), e.getMessage());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "combine=array&addTimestamp=true",
                "combine=object",
                "combine=merged&deep=true",
                "combine=merged&onClash=suffix",
                "combine=string",
                "combine=bytes",
                "combine=concat",
                "combine=zip&deep=true",
                "combine=summary",
                "combine=keyMatch&matchOn=k0&deep=true",
                "reduce=$append($A, payload{'x': $})&initial=[]",
                "reduce=$merge([$A, payload ~> |$|{'x': null}|])&initial={}"
            })
    void noShapeChangesItsInputs(String options) {
        Random random = new Random(3);
        int combined = 0;
        for (int i = 0; i < 600; i++) {
            int depth = options.equals("combine=bytes") ? 1 : 3;
            Object[] values = {anyValue(random, depth), anyValue(random, depth)};
            String before = Json.write(values);
            try {
                Joining joining = with(options.split("&", -1)).values(values);
                assertEquals(Json.write(joining.result()), Json.write(joining.result()));
                combined++;
            } catch (CombineException e) {
                assertTrue(e.getMessage().contains("wire '"), e.getMessage());
            } catch (CollectException refused) {
                assertTrue(refused.getMessage().contains(" needs "), refused.getMessage());
            }
            assertEquals(before, Json.write(values));
        }
        assertTrue(combined > 20);
    }

    private static Object anyValue(Random random, int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(5);
        if (kind == 0) {
            return random.nextBoolean() ? null : random.nextInt(2);
        }
        Map<String, Object> map = new LinkedHashMap<>();
        random.ints(random.nextInt(3), 0, 3).forEach(key -> map.put("k" + key, anyValue(random, depth - 1)));
        return kind == 1 ? new ArrayList<>(map.values()) : map;
    }
}
