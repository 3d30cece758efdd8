package io.github.camelcollect.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Draws the ratios that docs/performance.md gives, as bars on a logarithmic scale. */
final class Chart {
    private static final int ROW = 22;
    private static final int TOP = 40;
    private static final int EVEN = 460;
    private static final int PER_DOUBLING = 60;

    /** A user could choose neither of these in place of {@code collect:}. */
    private static final List<String> NOT_DRAWN = List.of(Contender.FLOOR.label, Contender.LEAN.label);

    /** How many times as fast as a peer {@code collect:} is at some work. */
    private record Comparison(String work, String peer, double ratio) {}

    private Chart() {}

    static void draw() throws IOException {
        Path chart = Path.of("docs", "performance.svg");
        Files.writeString(chart, of(read(Path.of("docs", "performance.md"))));
        System.out.println("The chart is in " + chart);
    }

    /** Reads the table that {@link Peers} printed, in which only the first line of some work names it. */
    private static List<Comparison> read(Path page) throws IOException {
        List<String> table = Files.readAllLines(page).stream()
                .dropWhile(line -> !line.equals(Peers.HEADING))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .toList();
        if (table.isEmpty()) {
            throw new IOException(page + " has no table under " + Peers.HEADING);
        }
        List<Comparison> comparisons = new ArrayList<>();
        String work = "";
        for (String line : table) {
            String[] cells = line.split(" *\\| *", -1);
            work = cells[1].isEmpty() ? work : cells[1];
            if (!NOT_DRAWN.contains(cells[3])) {
                comparisons.add(new Comparison(work, cells[3], Double.parseDouble(cells[5])));
            }
        }
        return comparisons;
    }

    private static String of(List<Comparison> comparisons) {
        int bottom = TOP + ROW * comparisons.size();
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"900\" height=\"%d\" font-family=\"sans-serif\" font-size=\"12\">",
                bottom + 28));
        svg.append(format("<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>"));
        svg.append(
                format(
                        "<text x=\"10\" y=\"22\" font-size=\"15\">Messages a second with collect:, as a multiple of each peer's</text>"));

        for (int times = 1; times <= 64; times *= 2) {
            svg.append(format("<path d=\"M%d %dV%d\" stroke=\"#ccc\"/>", x(times), TOP - 4, bottom));
            svg.append(
                    format("<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%d×</text>", x(times), bottom + 16, times));
        }
        for (int i = 0; i < comparisons.size(); i++) {
            Comparison row = comparisons.get(i);
            int y = TOP + ROW * i;
            int end = x(row.ratio());
            svg.append(format("<text x=\"10\" y=\"%d\">%s</text>", y + 12, row.work()));
            svg.append(format("<text x=\"250\" y=\"%d\" fill=\"#555\">%s</text>", y + 12, row.peer()));
            svg.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>",
                    Math.min(EVEN, end),
                    y,
                    Math.max(1, Math.abs(end - EVEN)),
                    row.ratio() >= 1 ? "#2b6cb0" : "#dd7f20"));

            svg.append(format("<text x=\"%d\" y=\"%d\">%.2f×</text>", Math.max(end, EVEN) + 6, y + 12, row.ratio()));
        }
        return svg.append("</svg>\n").toString();
    }

    private static int x(double ratio) {
        return EVEN + (int) Math.round(PER_DOUBLING * Math.log(ratio) / Math.log(2));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String element, Object... values) {
        return String.format(Locale.ROOT, element, values) + "\n";
    }
}
