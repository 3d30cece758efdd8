package io.github.camelcollect.kills;

import io.github.camelcollect.kills.Workload.Message;
import java.util.List;

/** Where the two wires come from. */
interface Source {
    /** The URI that a node consumes, with {@code WIRE} for the wire's name. */
    String uri();

    /** What a node needs besides, to reach the source. */
    default String address() {
        return "";
    }

    /**
     * Whether it shares its messages out among the nodes, and can be given more while they run. Otherwise it is given
     * everything at once, and one node at a time reads each wire.
     */
    boolean isBroker();

    /** Whether a round that is offered now would reach the nodes after the round before it. */
    default boolean canTakeRound() {
        return true;
    }

    void offer(List<Message> messages) throws Exception;

    /** Whether every message has been acknowledged. */
    boolean isDrained() throws Exception;
}
