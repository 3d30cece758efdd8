package io.github.camelcollect.internal.engine.rule;

/**
 * What every mode shares. Times are in microseconds, and 0 turns one off.
 *
 * @param timeout how much quiet ends a set
 * @param deadline how long after its start a set ends
 * @param rememberFor how long the key of a set that has left is known
 */
public record Limits(long timeout, long deadline, long rememberFor, int maxSetSize) {}
