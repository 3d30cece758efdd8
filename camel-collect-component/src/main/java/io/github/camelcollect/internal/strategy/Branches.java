package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Roster;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import java.util.List;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** Makes the set of a step that has itself decided that it is over. */
final class Branches {
    private Branches() {}

    /**
     * The set, which timed out if a branch is missing.
     *
     * @param entries one for each branch, in order
     * @param roster null for the parts of a split
     */
    static ClosedSet setOf(Exchange input, String path, List<Entry> entries, @Nullable Roster roster) {
        int arrived = 0;
        boolean complete = true;
        Entry last = null;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            arrived += entry.status().arrived() ? 1 : 0;
            complete &= entry.status() != Status.MISSING;
            last = entry.status() == Status.OK ? entry : last;
        }
        Roster wires = roster == null ? Roster.EMPTY : roster;
        CompletedBy whole = roster == null ? CompletedBy.PARTS : CompletedBy.WIRES;
        return new ClosedSet(
                new RunKey(input.getExchangeId(), 0, path, wires),
                roster == null ? Mode.AUTO : Mode.SLOTS,
                complete ? whole : CompletedBy.TIMEOUT,
                entries,
                wires,
                arrived,
                entries.size(),
                complete,
                last,
                null,
                0);
    }
}
