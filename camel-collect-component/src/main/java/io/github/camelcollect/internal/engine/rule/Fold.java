package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.Residue;

/** With {@code keep=none}, the result of a set so far. It stands for the messages, which are let go as they come. */
public abstract class Fold extends Residue {
    /** With {@code mode=auto}, the index of the part whose turn it is. */
    int turn;

    /** Adds a message, and releases it unless it has failed. If its value does not fit, this throws and changes nothing. */
    public abstract void add(Entry entry, Journal journal);

    /** The same for a part that has waited, and so has no send left to fail. The whole set fails in its place. */
    public abstract void addInTurn(Entry entry, Journal journal);

    /** Adds all that a fold of the same kind has. If that one {@code leaves} it is released, and otherwise it can be added again. */
    public abstract void addAll(Fold other, boolean leaves);
}
