package io.github.camelcollect.kills;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Orders and payments on keys that recur, and what must come of them. A message is its key and its round, as in
 * {@code k17,3}, so a pair is right if its two halves are equal. One message that is lost or counted twice makes every
 * later pair of its key wrong.
 */
final class Workload {
    static final int KEYS = 200;
    static final String ORDERS = "orders";
    static final String PAYMENTS = "payments";
    static final List<String> WIRES = List.of(ORDERS, PAYMENTS);

    /** The pairs and the orphans, as a node reports them. */
    final Set<String> pairs = new HashSet<>();

    final Set<String> orphans = new HashSet<>();

    private final Random random = new Random(1);
    private int round;

    record Message(String wire, String key, int round) {
        String body() {
            return key + "," + round;
        }
    }

    static String describe(Object order, Object payment) {
        return order + "+" + payment;
    }

    /** A pair for each key, in any order, and on each wire an orphan with a key of its own. */
    List<Message> nextRound() {
        round++;
        List<Message> messages = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            Message order = new Message(ORDERS, "k" + key, round);
            Message payment = new Message(PAYMENTS, "k" + key, round);
            Collections.addAll(messages, order, payment);
            pairs.add(describe(order.body(), payment.body()));
        }
        messages.add(orphan(ORDERS, "unpaid" + round));
        messages.add(orphan(PAYMENTS, "unordered" + round));
        Collections.shuffle(messages, random);
        return messages;
    }

    /** Orphans on twenty of the recurring keys. These come last, since a later round would pair with them. */
    List<Message> lastRound() {
        round++;
        List<Message> messages = new ArrayList<>();
        for (int key = 0; key < 20; key++) {
            messages.add(orphan(WIRES.get(key % 2), "k" + key));
        }
        return messages;
    }

    private Message orphan(String wire, String key) {
        Message message = new Message(wire, key, round);
        orphans.add(wire.equals(ORDERS) ? describe(message.body(), null) : describe(null, message.body()));
        return message;
    }
}
