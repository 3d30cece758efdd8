package io.github.camelcollect.examples.csv;

import io.github.camelcollect.examples.drill.CrashDrill;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.camel.util.FileUtil;

/** Writes a CSV file, and puts its import through a crash and a failing insert. */
public final class CsvToSql {
    private static final String FILE = "readings.csv";

    private CsvToSql() {}

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createTempDirectory("csv-to-sql");
        try {
            run(folder, Integer.getInteger("input", 300_000), System.out::println);
        } finally {
            FileUtil.removeDir(folder.toFile());
        }
    }

    static void run(Path folder, int rows, Consumer<String> report) throws Exception {
        try (Writer csv = Files.newBufferedWriter(folder.resolve(FILE))) {
            csv.write("id,device,celsius\n");
            for (int id = 0; id < rows; id++) {
                csv.write(id + ",device-" + id % 10 + "," + id % 90 + "\n");
            }
        }
        CrashDrill.run(CsvRoutes.class, folder.toString(), rows, report, () -> moveBack(folder));
    }

    /** The failing insert sets the file aside. This is what an operator does to have it read again. */
    private static void moveBack(Path folder) {
        Path setAside = folder.resolve("failed").resolve(FILE);
        try {
            if (Files.exists(setAside)) {
                Files.move(setAside, folder.resolve(FILE));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
