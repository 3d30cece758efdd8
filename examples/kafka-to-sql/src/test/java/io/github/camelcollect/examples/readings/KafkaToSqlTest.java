package io.github.camelcollect.examples.readings;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaToSqlTest {
    @Test
    void noRowIsLostToACrashOrAFailingInsert(@TempDir Path folder) throws Exception {
        List<String> report = new ArrayList<>();

        KafkaToSql.run(folder, 20_000, report::add);

        assertThat(report).hasSize(3).last().isEqualTo("all 20,000 rows are in the table");
    }
}
