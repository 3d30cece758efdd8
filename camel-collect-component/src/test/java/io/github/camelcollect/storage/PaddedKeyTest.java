package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.SetState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Format 1 may hold a set under a key with space around it, which no message has once keys are trimmed. */
class PaddedKeyTest {
    private static final String FROM = "collect:x?mode=count&count=2&correlate=header.k";

    /** One message, "old", under the key 42 and a carriage return. */
    private static final String ROWS = """
            INSERT INTO collect_key VALUES ('d42e3321-cc0a-fa6b-904c-62591875e45d', 'x', 'BATCH', 1396129428037688676, 9223372036854775807, 1799080180678517,
                X'0634320de8e0dbbb9fe2f0a2039feda8ede2bbd3c0f201fef3dbbb9fe2f0a20385d58281ddcef8b8ce01000200eafdbbf19f90b206eafdbbf19f90b206feffffffffffffffff010202000102000000');
            INSERT INTO collect_entry VALUES ('01a2e188-fbbb-7834-86bf-5910e92ae4b0', 0, 1799080180678517,
                X'00044f4b00000002066f6c6402000002026b020634320d00000000');
            """;

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private Routes startOnThoseRows(String options) throws Exception {
        String url = Db.H2.create();
        nodes.start(url, FROM).close();
        Sql.run(url, ROWS);
        return nodes.start(url, FROM + options);
    }

    @Test
    void anOperatorFindsAndEndsIt() throws Exception {
        Routes node = startOnThoseRows("");
        node.send("collect:x", "new", "k", "42\r");
        Operations operations = Operations.of(node.context);
        assertThat(operations.openSets("x", 0, 10).items())
                .extracting(SetState::key)
                .containsExactlyInAnyOrder("42\r", "42");

        assertThat(operations.complete("x", "42\r")).isTrue();
        assertThat(node.out.nextBody()).isEqualTo(List.of("old"));

        // With that set gone, the key means what it means in a message.
        assertThat(operations.complete("x", " 42")).isTrue();
        assertThat(node.out.nextBody()).isEqualTo(List.of("new"));
    }

    @Test
    void aTimeoutEndsIt() throws Exception {
        Routes node = startOnThoseRows("&timeout=10");
        assertThat(node.out.nextBody()).isEqualTo(List.of("old"));
    }
}
