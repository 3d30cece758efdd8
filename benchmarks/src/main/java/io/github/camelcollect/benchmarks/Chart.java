package io.github.camelcollect.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws the ratios as bars on a logarithmic scale. */
final class Chart {
    private static final int ROW = 22;
    private static final int TOP = 40;
    private static final int EVEN = 460;
    private static final int PER_DOUBLING = 60;

    private Chart() {}

    static String of(List<Comparison> comparisons) {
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
            svg.append(format("<text x=\"250\" y=\"%d\" fill=\"#555\">%s</text>", y + 12, row.peer().label));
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
