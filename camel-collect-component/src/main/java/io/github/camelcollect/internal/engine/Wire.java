package io.github.camelcollect.internal.engine;

/**
 * One slot of a collector.
 *
 * @param id the slot's place in an open set, which stays the same when wires come and go
 */
public record Wire(int id, String name, boolean optional) {}
