package io.github.camelcollect.internal.engine;

import java.util.Locale;

/** An enum whose constants users read and type in lower camel case. */
public interface Named {
    String name();

    default String label() {
        return labelOf(name());
    }

    /** {@code keepFirst} for {@code KEEP_FIRST}. */
    static String labelOf(String constant) {
        String[] words = constant.toLowerCase(Locale.ROOT).split("_", -1);
        StringBuilder label = new StringBuilder(words[0]);
        for (int i = 1; i < words.length; i++) {
            label.append(Character.toUpperCase(words[i].charAt(0))).append(words[i], 1, words[i].length());
        }
        return label.toString();
    }
}
