package io.github.camelcollect.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Databases as format 1 wrote them. */
public final class FormatOne {
    private FormatOne() {}

    /** The URL of a new one that holds the rows of {@code format-1.sql}. */
    public static String create(Db db) throws IOException {
        String url = db.create();
        String dump = read("format-1.sql");
        Sql.run(
                url,
                switch (db) {
                    case H2 -> dump;
                    case POSTGRESQL -> dump.replaceAll("X'(\\p{XDigit}*)'", "decode('$1', 'hex')");
                    case MARIADB ->
                        read("format-1-mariadb.sql")
                                + dump.substring(dump.indexOf("INSERT INTO collect_key"))
                                        .replaceAll("'(\\w{8})-(\\w{4})-(\\w{4})-(\\w{4})-(\\w{12})'", "X'$1$2$3$4$5'");
                });
        return url;
    }

    private static String read(String name) throws IOException {
        try (InputStream file = FormatOne.class.getResourceAsStream("/io/github/camelcollect/store/jdbc/" + name)) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
