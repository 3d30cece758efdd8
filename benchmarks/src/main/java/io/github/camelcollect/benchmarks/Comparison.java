package io.github.camelcollect.benchmarks;

/**
 * One row of the results.
 *
 * @param ratio how many times better {@code collect:} is than the peer
 */
record Comparison(String work, Contender peer, double ratio) {}
