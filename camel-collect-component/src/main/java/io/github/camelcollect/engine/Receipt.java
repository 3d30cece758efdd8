package io.github.camelcollect.engine;

/** This node's right to deliver a stored set. The set stays stored until one of the last four methods is called. */
public interface Receipt {
    /** The same each time the set is delivered. */
    String id();

    /** Whether the set may have been through the route before. */
    boolean isRedelivered();

    /** Asked just before the route runs. If false, the set has passed to another node, and the receipt is spent. */
    boolean isStillHeld();

    void delivered();

    /** The set is delivered again later, or parked once it has had its redeliveries. */
    void failed(String why);

    void park(String why);

    /** Gives the set back untried. */
    void giveBack();
}
