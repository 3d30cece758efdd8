package io.github.camelcollect.docs;

import java.util.List;
import java.util.Optional;

/**
 * A Java, YAML or XML block of a page.
 *
 * @param line the line of the page on which its fence opens
 * @param quotedFrom the file named by a {@code from} comment before it, or null if the block is to be run
 * @param cues the comments that drive it
 */
record Block(String page, int line, String language, String code, String quotedFrom, List<Cue> cues) {

    /** The comment that names the test which runs this block, if it needs more than cues can say. */
    Optional<Cue> test() {
        return cues.stream().filter(cue -> cue.verb().equals("test")).findFirst();
    }

    boolean isJava() {
        return language.equals("java");
    }

    @Override
    public String toString() {
        return page + ":" + line + " (" + language + ")";
    }
}
