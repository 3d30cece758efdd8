package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The connection breaks during a commit. The send must succeed exactly if its message was stored. */
class LostAnswerTest {
    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final AtomicBoolean armed = new AtomicBoolean();

    /** After many sends a node no longer reads before it writes, and commits in another way. */
    @ParameterizedTest
    @CsvSource({"0,true", "0,false", "40,true", "40,false"})
    void aSenderLearnsWhatBecameOfItsCommit(int earlier, boolean commits) throws Exception {
        Routes node = nodes.create(Db.H2.create());
        DataSource pool = node.context.getRegistry().lookupByNameAndType("db", DataSource.class);
        node.component()
                .getConfiguration()
                .setDataSource(Commits.replaced(pool, connection -> breakIfArmed(connection, commits)));
        node.start(routes -> routes.from("collect:x?mode=manual").process(node.out));
        node.send("collect:x?action=reset", null);
        IntStream.range(0, earlier).forEach(n -> node.send("collect:x", n));

        armed.set(true);
        Exchange sent = node.trySend("collect:x", "in doubt");
        node.send("collect:x", "after");
        node.send("collect:x?action=complete", null);

        assertThat(armed).isFalse();
        assertThat(sent.isFailed()).isEqualTo(!commits);
        assertThat(node.out.nextSet().getSize()).isEqualTo(earlier + (commits ? 2 : 1));
    }

    private void breakIfArmed(Connection connection, boolean commits) throws SQLException {
        if (Thread.currentThread().getName().endsWith("commits") && armed.getAndSet(false)) {
            if (commits) {
                connection.commit();
            }
            connection.close();
            throw new SQLException("connection reset", "08006");
        }
        connection.commit();
    }
}
