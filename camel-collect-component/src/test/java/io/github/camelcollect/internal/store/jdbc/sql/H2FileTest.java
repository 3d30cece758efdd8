package io.github.camelcollect.internal.store.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.internal.store.jdbc.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of H2's file, taken between two commits, is what a kill at that moment would leave. */
class H2FileTest {
    @Test
    void everyCommitIsFoundOnceSpaceIsReused(@TempDir Path directory) throws Exception {
        // H2 reuses space only after 45 seconds otherwise.
        String url = "jdbc:h2:file:" + directory.resolve("live") + ";RETENTION_TIME=0";
        try (HikariDataSource pool = Sql.pool(url)) {
            Session session = Session.open(pool);
            H2File.turnOffWriteDelay(session);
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
