package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;

/** A row of {@code collect_node}: one running collector, with its mode and wires as a {@code definition}. */
public record NodeRow(UUID id, String collector, String layout, String definition, long aliveUntil) {}
