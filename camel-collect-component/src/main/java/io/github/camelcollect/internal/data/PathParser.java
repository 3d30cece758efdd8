package io.github.camelcollect.internal.data;

import java.util.ArrayList;
import java.util.List;

/** Reads a path such as {@code a.b[0]['c.d']} into its steps: names as strings, indexes as integers. */
final class PathParser {
    private static final int MAX_STEPS = 100;
    private static final int MAX_DIGITS = 9;

    private final String text;
    private int at;

    PathParser(String text) {
        this.text = text;
    }

    List<Object> steps() {
        List<Object> steps = new ArrayList<>();
        while (at < text.length()) {
            if (steps.size() == MAX_STEPS) {
                throw fault("it has more than " + MAX_STEPS + " steps");
            }
            if (skip('[')) {
                steps.add(bracketed());
            } else if (steps.isEmpty() || skip('.')) {
                steps.add(name());
            } else {
                throw fault("a . or [ is expected");
            }
        }
        return List.copyOf(steps);
    }

    private String name() {
        int start = at;
        while (at < text.length() && ".[]".indexOf(text.charAt(at)) < 0) {
            at++;
        }
        if (text.substring(start, at).isBlank()) {
            throw fault("a name is expected");
        }
        return text.substring(start, at);
    }

    private Object bracketed() {
        Object step = skip('\'') ? quoted('\'') : skip('"') ? quoted('"') : index();
        if (!skip(']')) {
            throw fault("a ] is expected");
        }
        return step;
    }

    private String quoted(char quote) {
        int end = text.indexOf(quote, at);
        if (end < 0) {
            throw fault("the quote is not closed");
        }
        String name = text.substring(at, end);
        at = end + 1;
        return name;
    }

    private Integer index() {
        int start = at;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        if (at == start || at - start > MAX_DIGITS) {
            throw fault("an index of 1 to " + MAX_DIGITS + " digits or a name in quotes is expected");
        }
        return Integer.valueOf(text.substring(start, at));
    }

    private boolean skip(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private IllegalArgumentException fault(String why) {
        return new IllegalArgumentException("The path '" + text + "' cannot be read at character " + (at + 1) + ": "
                + why + ". Write it as in a.b[0] or ['a.b'].");
    }
}
