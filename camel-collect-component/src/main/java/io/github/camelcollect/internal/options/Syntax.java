package io.github.camelcollect.internal.options;

/** What an option is written in, where its value may hold an {@code &} or a line break. */
enum Syntax {
    TEXT,
    PREDICATE,
    JSONATA,
    JSON
}
