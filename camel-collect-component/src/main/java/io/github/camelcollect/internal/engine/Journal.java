package io.github.camelcollect.internal.engine;

import java.util.ArrayList;
import java.util.List;

/** Makes several changes to sets in memory all or nothing. What cannot be taken back is put off until all have been made. */
public class Journal {
    /** For a change that stands alone. */
    public static final Journal NONE = new Journal() {
        @Override
        public void onUndo(Runnable step) {}

        @Override
        public void onCommit(Runnable step) {
            step.run();
        }
    };

    private final List<Runnable> undoSteps = new ArrayList<>();
    private final List<Runnable> commitSteps = new ArrayList<>();

    public void onUndo(Runnable step) {
        undoSteps.add(step);
    }

    public void onCommit(Runnable step) {
        commitSteps.add(step);
    }

    public final void undo() {
        for (int i = undoSteps.size() - 1; i >= 0; i--) {
            undoSteps.get(i).run();
        }
    }

    public final void commit() {
        commitSteps.forEach(Runnable::run);
    }

    /** Tells of effects only at the commit. */
    public final Effects deferring(Effects effects) {
        return new Effects() {
            @Override
            public void closed(ClosedSet set) {
                onCommit(() -> effects.closed(set));
            }

            @Override
            public void discarded(SetKey key, Entry entry, DiscardReason reason) {
                onCommit(() -> effects.discarded(key, entry, reason));
            }
        };
    }
}
