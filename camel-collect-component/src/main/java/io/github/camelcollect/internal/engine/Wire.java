package io.github.camelcollect.internal.engine;

/**
 * One slot of a collector.
 *
 * @param id the slot's place in an open set, which stays the same when wires come and go
 * @param isCaller whether it is the one wire that waits for a reply, so that no predicate may end a set without it
 */
public record Wire(int id, String name, boolean optional, boolean isCaller) {
    public Wire(int id, String name, boolean optional) {
        this(id, name, optional, false);
    }
}
