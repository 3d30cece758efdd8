package io.github.camelcollect.internal.combine;

import static io.github.camelcollect.internal.combine.Joining.assertFails;
import static io.github.camelcollect.internal.combine.Joining.json;
import static io.github.camelcollect.internal.combine.Joining.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.CombineException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyMatchTest {
    private static Joining on(String fields, String... more) {
        return with(Stream.concat(Stream.of("combine=keyMatch", "matchOn=" + fields), Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void keysMeetByTextAndAreNoClash() {
        assertEquals(
                json("[{'id':7,'p_a':1,'p_b':2}]"),
                on("id", "onClash=suffix")
                        .jsons("[{'id':7,'p':1}]", "[{'id':'7','p':2}]")
                        .result());
    }

    @Test
    void theFieldsOfACompoundKeyDoNotRunTogether() {
        assertEquals(
                List.of(),
                on("x,y", "join=inner")
                        .jsons("[{'x':'1','y':'11'}]", "[{'x':'11','y':'1'}]")
                        .result());
    }

    @Test
    void eachWireMayNameItsOwnKey() {
        Joining joining = with("combine=keyMatch")
                .wire("people", json("[{'id':1}]"), "id")
                .wire("orders", json("[{'for':{'id':1}}]"), "for.id");
        assertEquals(json("[{'id':1,'for':{'id':1}}]"), joining.result());
        assertFails(CombineException.class, joining.wire("c", List.of(), "x,y")::result, "wire 'c'", "by position");
        assertFails(CombineException.class, with("combine=keyMatch").jsons("[]")::result, "wire 'a'", "Set matchOn");
    }

    @Test
    void severalMatchesAtOnce() {
        Joining joining = on(
                        "id",
                        "match[0].lists=a.lines,b.rows",
                        "match[1].lists=a.pages,b.pages",
                        "match[1].on=n",
                        "match[1].target=doc.pages")
                .jsons(
                        "{'lines':[{'id':1,'t':'x'}],'pages':[{'n':1}]}",
                        "{'rows':[{'id':1,'c':2}],'pages':[{'n':1,'w':3}]}");
        assertEquals(json("{'lines':[{'id':1,'t':'x','c':2}],'doc':{'pages':[{'n':1,'w':3}]}}"), joining.result());
        assertFails(
                CombineException.class,
                on("id", "match[0].lists=a,typo.rows").jsons("[]", "[]")::result,
                "typo.rows",
                "[a, b]");
    }

    @Test
    void misfitsAreNamed() {
        assertFails(CollectException.class, () -> on("id").jsons("[{},3]"), "index 1", "a number");
        Joining joining = on("ID").jsons("[{'id':1}]");
        joining.result();
        assertTrue(joining.warnings.get(0).contains("[ID] in wire 'a'"));
    }

    @Test
    void aKeyThatNoRecordHasFailsTheMatch() {
        assertFails(CombineException.class, on("ID").jsons("[{'id':1}]", "[{'id':1}]")::result, "matchOn=ID");
        assertFails(CombineException.class, on("id,dya").jsons("[{'id':1,'day':1}]", "[{'id':1}]")::result, "dya");
        assertEquals(2, ((List<?>) on("id").jsons("[{'id':null}]", "[{'a':1}]").result()).size());
    }

    @Test
    void tooManyRowsAreRefusedBeforeTheyAreBuilt() {
        List<Object> same = Collections.nCopies(20_000, Map.of("id", 1));
        assertFails(
                CombineException.class,
                on("id").values(same, same, same, same, same)::result,
                "1000000 rows",
                "maxRows");
        assertEquals(List.of(), on("id", "join=anti").values(same, same).result());
        List<Object> two = same.subList(0, 2);
        assertEquals(4, ((List<?>) on("id", "maxRows=4").values(two, two).result()).size());
        assertFails(CombineException.class, on("id", "maxRows=3").values(two, two)::result, "3 rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "inner", "left", "anti"})
    void agreesWithNestedLoops(String join) {
        Random random = new Random(4);
        for (int round = 0; round < 500; round++) {
            List<List<Map<String, Object>>> lists = IntStream.range(0, 1 + random.nextInt(4))
                    .mapToObj(list -> records(random, list))
                    .toList();
            assertEquals(
                    nestedLoops(lists, join),
                    on("x,y", "join=" + join).values(lists.toArray()).result(),
                    lists.toString());
        }
    }

    private static List<Map<String, Object>> records(Random random, int list) {
        Object[] keys = {1, "1", 2L, null};
        List<Map<String, Object>> records = new ArrayList<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            Map<String, Object> record = new HashMap<>(Map.of("from" + list, i, "shared", list));
            record.put("x", keys[random.nextInt(4)]);
            if (random.nextInt(8) > 0) {
                record.put("y", keys[random.nextInt(3)]);
            }
            records.add(record);
        }
        return records;
    }

    private static List<Map<String, Object>> nestedLoops(List<List<Map<String, Object>>> lists, String join) {
        List<Map<String, Object>> rows = new ArrayList<>(lists.get(0));
        for (List<Map<String, Object>> list : lists.subList(1, lists.size())) {
            List<Map<String, Object>> before = rows;
            rows = new ArrayList<>();
            for (Map<String, Object> row : before) {
                List<Map<String, Object>> partners =
                        list.stream().filter(other -> meet(row, other)).toList();
                if (partners.isEmpty() && !join.equals("inner")) {
                    rows.add(row);
                }
                for (int i = 0; i < partners.size() && !join.equals("anti"); i++) {
                    Map<String, Object> merged = new HashMap<>(row);
                    merged.putAll(partners.get(i));
                    rows.add(merged);
                }
            }
            if (join.equals("full")) {
                rows.addAll(list.stream()
                        .filter(other -> before.stream().noneMatch(row -> meet(row, other)))
                        .toList());
            }
        }
        return rows;
    }

    private static boolean meet(Map<String, Object> a, Map<String, Object> b) {
        return Stream.of("x", "y")
                .allMatch(key -> a.get(key) != null && a.get(key).toString().equals(String.valueOf(b.get(key))));
    }
}
