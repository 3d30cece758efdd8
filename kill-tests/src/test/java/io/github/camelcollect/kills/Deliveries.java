package io.github.camelcollect.kills;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What has been through the collector's route, on any node. */
final class Deliveries {
    final Set<String> pairs = ConcurrentHashMap.newKeySet();
    final Set<String> orphans = ConcurrentHashMap.newKeySet();
    final AtomicInteger repeats = new AtomicInteger();

    void addPair(String pair) {
        if (!pairs.add(pair)) {
            repeats.incrementAndGet();
        }
    }
}
