package io.github.camelcollect.internal.store.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.internal.store.jdbc.rows.NodeRow;
import io.github.camelcollect.storage.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of H2's file, taken between two commits, is what a kill at that moment would leave. */
@Tag("database")
class H2FileTest {
    @Test
    void theFileStaysInProportionToWhatIsOpen(@TempDir Path directory) throws Exception {
        try (HikariDataSource pool = Sql.pool("jdbc:h2:file:" + directory.resolve("live"));
                Routes node = new Routes()) {
            node.component().getConfiguration().setDataSource(pool);
            node.start(routes ->
                    routes.from("collect:x?wires=a,b&correlate=header.id").stop());
            for (int n = 0; n < 5000; n++) {
                // One set in ten stays open.
                node.send("collect:x?wire=" + (n % 2 == 0 || n % 20 == 1 ? "a" : "b"), "x".repeat(200), "id", n / 2);
            }
            // The commits have written twice as much.
            assertThat(Files.size(directory.resolve("live.mv.db"))).isLessThan(50_000_000);
        }
    }

    @Test
    void aCommitFromASecondPoolWritesNothingOfATransactionThatIsUnderWay(@TempDir Path directory) throws Exception {
        String url = "jdbc:h2:file:" + directory.resolve("live");
        Path copy = directory.resolve("copy.mv.db");
        try (HikariDataSource pool = Sql.pool(url);
                HikariDataSource secondPool = Sql.pool(url)) {
            Database database = new Database(pool);
            Database second = new Database(secondPool);
            second.check();
            FutureTask<Boolean> otherCommit = new FutureTask<>(() -> second.leases.call(H2FileTest::addANode));
            database.commits.run(repository -> {
                addANode(repository);
                new Thread(otherCommit).start();
                await().until(() -> otherCommit.isDone() || aThreadWaitsForALock());
                assertThatCode(() -> Files.copy(directory.resolve("live.mv.db"), copy))
                        .doesNotThrowAnyException();
            });
            otherCommit.get();
            database.close();
            second.close();
        }

        try (MVStore killed =
                new MVStore.Builder().fileName(copy.toString()).readOnly().open()) {
            assertThat(killed.getMapNames())
                    .filteredOn(name -> name.startsWith("undoLog"))
                    .isNotEmpty()
                    .noneMatch(killed::hasData);
        }
    }

    private static boolean addANode(Repository repository) {
        repository.nodes.insert(new NodeRow(UUID.randomUUID(), "x", "", "", 0, 0));
        repository.flush();
        return true;
    }

    private static boolean aThreadWaitsForALock() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(LockSupport::getBlocker)
                .anyMatch(blocker -> blocker != null && blocker.getClass().getEnclosingClass() == ReentrantLock.class);
    }

    @Test
    void everyCommitIsFoundOnceSpaceIsReused(@TempDir Path directory) throws Exception {
        // So that H2 uses space again at once.
        String url = "jdbc:h2:file:" + directory.resolve("live") + ";RETENTION_TIME=0";
        try (HikariDataSource pool = Sql.pool(url)) {
            Session session = Session.open(pool);
            session.dialect.check(session);
            session.update("CREATE TABLE t (id BIGINT PRIMARY KEY, content BYTEA)");
            Random random = new Random(1);
            for (long id = 1; id <= 400; id++) {

                session.update("INSERT INTO t VALUES (?, ?)", id, new byte[random.nextInt(3000)]);
                session.update("DELETE FROM t WHERE id = ?", id - 1 - random.nextInt(20));
                session.commit();
                if (id % 13 == 0) {
                    Files.copy(
                            directory.resolve("live.mv.db"),
                            directory.resolve("copy.mv.db"),
                            StandardCopyOption.REPLACE_EXISTING);
                    String copy = "jdbc:h2:file:" + directory.resolve("copy") + ";MAX_COMPACT_TIME=0";
                    assertThat(Sql.column(copy, "SELECT MAX(id) FROM t")).containsExactly(id);
                }
            }
            session.close();
        }
    }
}
