package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.camelcollect.Routes;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** An H2 file that holds the application's tables too. */
class SharedH2FileTest {
    private static final String PAIR = "collect:x?wires=a,b&correlate=header.id";

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @Test
    void isRefusedAndItsSetsMoveToAFileOfTheirOwnAsTheManualSays(@TempDir Path directory) throws Exception {
        String shared = Db.H2.create();
        Routes before = nodes.start(shared, PAIR);
        before.send("collect:x?wire=a", new byte[100_000], "id", 1);
        before.close();
        Sql.run(shared, "CREATE SCHEMA shop; CREATE TABLE shop.orders (id INT)");

        assertThatThrownBy(() -> nodes.start(shared, PAIR))
                .hasStackTraceContaining("also holds other tables, such as ORDERS")
                .hasStackTraceContaining("an H2 file of its own");

        String own = Db.H2.create();
        Path script = directory.resolve("collect.sql");
        Sql.run(
                shared,
                "SCRIPT NOPASSWORDS NOSETTINGS TO '" + script
                        + "' TABLE collect_key, collect_entry, collect_closed, collect_node, collect_origin, collect_format");
        Sql.run(own, "RUNSCRIPT FROM '" + script + "'");
        Routes after = nodes.start(own, PAIR);
        after.send("collect:x?wire=b", "b", "id", 1);
        assertThat((byte[]) ((List<?>) after.out.nextBody()).get(0)).hasSize(100_000);
    }
}
