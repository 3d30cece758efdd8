package io.github.camelcollect.internal.engine;

import java.util.Objects;

/** What a set keeps of the messages that it has let go: one hold on their sources, however many messages there were. */
public class Remainder extends Hold {

    protected Remainder() {
        super(null);
    }

    /** Holds a message's source back in its place, and is counted where it is. The message is still to be released. */
    protected final void takeOver(Snapshot message) {
        MemoryBudget.Account payer = message.account();
        if (payer != null) {
            chargeTo(payer);
        }
        if (message.source() != null) {
            Acknowledgement all = Objects.requireNonNullElseGet(source(), Acknowledgement::new);
            all.cover(message.source());
            holdBack(all);
        }
    }
}
