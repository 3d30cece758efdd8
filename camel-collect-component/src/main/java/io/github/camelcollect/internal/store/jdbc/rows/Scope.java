package io.github.camelcollect.internal.store.jdbc.rows;

/** The rows of one collector in one layout. */
public record Scope(String collector, String layout) {}
