package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.WireList;
import io.github.camelcollect.internal.engine.rule.BatchRule;
import io.github.camelcollect.internal.engine.rule.Limits;
import io.github.camelcollect.internal.engine.rule.PartsRule;
import io.github.camelcollect.internal.engine.rule.Rule;
import io.github.camelcollect.internal.engine.rule.SlotsRule;

/** How a mode lays its sets out. Sets of different layouts never meet, even under one collector's name and one key. */
public enum SetLayout {
    SLOTS,
    PARTS,
    BATCH;

    public static SetLayout of(Mode mode) {
        return mode.isBatch() ? BATCH : mode.hasWires() ? SLOTS : PARTS;
    }

    /** A rule that can close a set of this layout as it stands. */
    Rule closingRule() {
        Limits none = new Limits(0, 0, 0, 1_000_000);
        return switch (this) {
            case SLOTS -> new SlotsRule(none, () -> WireList.EMPTY, null);
            case PARTS -> new PartsRule(none, false);
            case BATCH -> new BatchRule(Mode.MANUAL, none, new BatchRule.Bounds(0, 0, 0, 0, 0, false));
        };
    }
}
