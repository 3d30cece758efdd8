package io.github.camelcollect.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A row of a table in migrating.md.
 *
 * @param theirs the first cell, as it is written
 * @param ours the code in the second cell, which may be empty
 */
record Row(int line, String theirs, String ours) {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    /** The rows of the tables whose first column has this title. */
    static List<Row> under(String title) throws IOException {
        List<String> lines = Files.readAllLines(Page.ROOT.resolve("docs/migrating.md"));
        List<Row> rows = new ArrayList<>();
        boolean inside = false;
        for (int i = 0; i < lines.size(); i++) {
            String[] cells = lines.get(i).split("\\|", -1);
            if (inside && cells.length > 2 && !cells[1].startsWith("-")) {
                rows.add(new Row(i + 1, cells[1].strip(), cells[2].strip().replace("`", "")));
            }
            inside = cells.length > 2 && (inside || cells[1].strip().equals(title));
        }
        return rows;
    }

    /** The pieces of code in the first cell. */
    List<String> theirCode() {
        return CODE.matcher(theirs).results().map(code -> code.group(1)).toList();
    }

    boolean hasMode() {
        return ours.contains("mode=");
    }

    @Override
    public String toString() {
        return "migrating.md:" + line + " " + theirs;
    }
}
