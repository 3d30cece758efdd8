package io.github.camelcollect.internal.options;

import java.time.Duration;

/** What the value of an option can be written in. */
public enum Syntax {
    /** A whole number from 1. */
    POSITIVE,
    /** The same, or an expression for one. */
    COUNT,
    /** A duration, or an expression for one. */
    TIME,
    /** A number of messages, or a duration. */
    STEP,
    TEXT,
    PATH,
    /** A path that a result may be written to. */
    TARGET,
    EXPRESSION,
    PREDICATE,
    JSONATA,
    JSON,
    /** Field paths with commas between. */
    FIELDS,
    /** Byte values with commas between. */
    BYTES,
    /** An expression, or several with commas between. */
    KEY,
    CLASS,
    /** A rule for the outgoing headers. */
    HEADERS,
    /** The name of a shape, or a {@code #bean}. */
    SHAPE;

    /** Whether {@code &} and line breaks can be part of a value. */
    boolean isFreeText() {
        return this == TEXT || this == PREDICATE || this == JSONATA || this == JSON;
    }

    /** Reads an option by itself, only to have a wrong value refused. */
    void check(Options options, String name) {
        switch (this) {
            case POSITIVE -> options.number(name, 0, 1, Long.MAX_VALUE / 2);
            case COUNT -> Amount.count(options, name);
            case TIME -> Amount.time(options, name);
            case STEP -> options.duration(name, Duration.ZERO);
            case TEXT -> options.text(name);
            case PATH -> Expressions.path(options, name);
            case TARGET -> Expressions.target(options, name);
            case EXPRESSION -> Expressions.value(options, name);
            case PREDICATE -> Expressions.condition(options, name);
            case JSONATA -> Reductions.expression(options, name);
            case JSON -> Reductions.json(options, name);
            case FIELDS -> Matches.paths(name, options.text(name, ""));
            case BYTES -> Shapes.bytes(options, name);
            case KEY -> Expressions.key(options, name);
            case CLASS -> Types.named(options, name);
            case HEADERS -> ResultSettings.headers(options, name);
            case SHAPE -> Shapes.bean(options);
        }
    }
}
