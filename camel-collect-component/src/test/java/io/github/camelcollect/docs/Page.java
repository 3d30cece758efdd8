package io.github.camelcollect.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page, read for its blocks of routes, its links and the anchors of its headings. */
record Page(Path file, List<Block> blocks, List<String> links, List<String> anchors) {
    /** Tests run in their module's folder. */
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final String FENCE = "```";
    private static final Set<String> CHECKED = Set.of("java", "yaml");
    private static final Pattern FROM = Pattern.compile("<!--\\s*from\\s+(\\S+)\\s*-->");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    static Page read(Path file) throws IOException {
        return of(file, Files.readAllLines(file));
    }

    static Page of(Path file, List<String> lines) {
        Page page = new Page(file, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String quotedFrom = null;
        // The cues of the last block in this section, which fill up as they are read.
        List<Cue> cues = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            String line = lines.get(next++).strip();
            Matcher from = FROM.matcher(line);
            if (line.startsWith(FENCE)) {
                List<String> code = lines.stream()
                        .skip(next)
                        .takeWhile(inside -> !inside.strip().equals(FENCE))
                        .toList();
                String language = line.substring(FENCE.length()).strip();
                if (CHECKED.contains(language) || (language.equals("xml") && code.contains("<routes>"))) {
                    cues = language.equals("yaml") && page.endsInJavaAwaiting(cues) ? cues : new ArrayList<>();
                    String text = String.join("\n", code).stripIndent();
                    page.blocks.add(new Block(page.name(), next, language, text, quotedFrom, cues));
                }
                quotedFrom = null;
                next += code.size() + 1;
            } else if (from.matches()) {
                quotedFrom = from.group(1);
            } else if (line.startsWith("#")) {
                cues = new ArrayList<>();
                page.anchors.add(anchorOf(line));
            } else {
                Cue.in(line).ifPresent(cues::add);
                LINK.matcher(line.replaceAll("`[^`]*`", "")).results().forEach(link -> page.links.add(link.group(1)));
            }
        }
        return page;
    }

    String name() {
        return ROOT.relativize(file).toString();
    }

    @SuppressWarnings("ReferenceEquality") // A heading since the block has put another empty list in its place.
    private boolean endsInJavaAwaiting(List<Cue> cues) {
        Block last = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
        return last != null && last.isJava() && last.cues() == cues && cues.isEmpty();
    }

    private static String anchorOf(String heading) {
        return heading.replaceFirst("#+\\s*", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N} _-]", "")
                .replace(' ', '-');
    }
}
