package io.github.camelcollect.internal.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.camelcollect.CollectException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldPathTest {
    private static final String JSON = "{\"a\":{\"b\":[1,null]},\"x.y\":2,\"inner\":\"{\\\"z\\\":3}\"}";

    private static Object read(String path) {
        return FieldPath.parse(path).read(JSON);
    }

    @Test
    void readsAndTellsNullFromNothing() {
        assertSame(JSON, read(""));
        assertEquals(1, read("a.b[0]"));
        assertEquals(2, read("['x.y']"));
        assertEquals(3, read("inner.z"));
        assertEquals("{\"z\":3}", read("inner"));
        assertNull(read("a.b[1]"));
        for (String path : List.of("b", "a.b[2]", "a[0]", "a.b.c", "a.b[1].c", "a.b[0].c")) {
            assertSame(FieldPath.ABSENT, read(path), path);
        }
        assertEquals("x", FieldPath.parse("7").read(new TreeMap<>(Map.of(7, "x"))));
    }

    @Test
    void writesIntoCopies() {
        Object root = Map.of("a", Map.of("b", List.of(1, 2)));
        assertEquals(
                "{\"a\":{\"b\":[1,{\"c\":3}]}}",
                Json.write(FieldPath.parse("a.b[1].c").with(root, 3)));
        assertEquals("{\"a\":{\"b\":[2]}}", Json.write(FieldPath.parse("a.b[0]").without(root)));
        assertEquals("{\"a\":{}}", Json.write(FieldPath.parse("a.b").without(root)));
        assertEquals("{\"a\":[null,1]}", Json.write(FieldPath.parse("a[1]").with("text", 1)));
        assertSame(root, FieldPath.parse("a.nope.c").without(root));
        assertThrows(
                CollectException.class, () -> FieldPath.parse("[999999999]").with(List.of(), 1));
    }

    @Test
    void namesAndLists() {
        assertEquals("b", FieldPath.parse("a.b[0]").lastName());
        assertNull(FieldPath.parse("[0]").lastName());
        assertEquals(
                "[a.b, ['x,y'], it's]",
                FieldPath.parseAll(" a.b, ['x,y'],it's,").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {".a", "a.", "a..b", "a[", "a[]", "a[-1]", "a[x]", "a['b]", "a[0]b", "a]", "[99999999999]"})
    void faultsAreNamed(String path) {
        String message = assertThrows(IllegalArgumentException.class, () -> FieldPath.parse(path))
                .getMessage();
        assertTrue(message.contains("at character"), message);
    }

    @Test
    void anyTextIsRefusedOrIsAPathThatReadsWhatItWrote() {
        Random random = new Random(1);
        String[] bits = {"a", "b", ".", ".", "[", "]", "[0]", "['", "']", "\"", "1", " ", ",", "🐪", "\\"};
        int parsed = 0;
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(1 + random.nextInt(5), 0, bits.length).forEach(bit -> text.append(bits[bit]));
            FieldPath path;
            try {
                path = FieldPath.parse(text.toString());
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().startsWith("The path"), e.getMessage());
                continue;
            }
            parsed++;
            assertEquals(path, FieldPath.parse(path.toString()));
            assertEquals(i, path.read(path.with(JSON, i)), text.toString());
        }
        assertTrue(parsed > 1000);
    }
}
