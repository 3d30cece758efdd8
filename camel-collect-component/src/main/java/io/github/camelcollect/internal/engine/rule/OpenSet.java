package io.github.camelcollect.internal.engine.rule;

import io.github.camelcollect.internal.engine.Arrival;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Journal;
import io.github.camelcollect.internal.engine.PerMessageLimits;
import io.github.camelcollect.internal.engine.Residue;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.WireList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a store holds for one key: a few numbers, and entries by position. A rule asks for single entries only,
 * until the set closes, so a store need never load a whole set to add a message.
 *
 * <p>The fields are for a store to save and restore; only rules change them.
 */
public abstract class OpenSet {
    public static final long NEVER = Long.MAX_VALUE;

    /** When a set that waits for nothing is due. At {@link #NEVER} it would be taken for one that has yet to get a time. */
    static final long IDLE = NEVER - 1;

    public final SetKey key;

    public boolean open;
    public long openedAt;
    /** When the last entry for this key came, or 0 if none has. */
    public long touchedAt;
    /** When the open set expires. */
    public long dueAt;
    /** Until when a message for this key is late, as its set has left; 0 if none is. */
    public long rememberedUntil;
    /** How many positions are accounted for. */
    public int filled;
    /** How many of those hold a message, delivered or failed. */
    public int arrived;
    /** How many entries wait for a later set. */
    public int queued;
    /** How many parts there are, or {@link Arrival#UNKNOWN}. */
    public int expected = Arrival.UNKNOWN;
    /** One more than the highest position so far. */
    public int extent;
    /** The position of the entry that the outgoing message will copy, or -1 for the {@link #spare()} one. */
    public int lastPosition = -1;

    /** The size of the values, where {@code maxBytes} is set. */
    public long bytes;
    /** How many entries are held, with {@code keep=failures}. */
    public int failuresHeld;
    /** The value of {@code changeOn} that the next message is compared with. It may outlast the set. */
    public @Nullable String changeValue;
    /** Why a Camel split ended before its last part, if it did. */
    public @Nullable String brokenBy;

    /** By wire name or part index, the errors of messages that failed on their way here and may come again. */
    public Map<String, String> notedFailures = Map.of();
    /** The names of the wires whose entries came with {@code sticky=true}. */
    public Set<String> sticky = Set.of();

    /** With {@code eventTime}, how far the key has come. It may outlast the set. */
    public @Nullable KeyTime time;

    /** What the messages of this key have said about when its set ends. */
    public PerMessageLimits terms = PerMessageLimits.NONE;

    /** Whether it holds nothing that has not been sent, as after a sliding window has moved on. */
    public boolean sent;

    /** Whether the predicate has held, and the set only waits for its caller. A stored set has no caller. */
    boolean satisfied;

    /** The wires that the set has waited for. A store need not keep it. */
    @Nullable
    WireList roster;

    /** Where a change that may yet be taken back notes its steps. */
    Journal journal = Journal.NONE;

    /** Where the message with one value of {@code distinctBy} is, and the size that it added to {@link #bytes}. */
    public record Place(int position, int bytes) {}

    protected OpenSet(SetKey key) {
        this.key = key;
    }

    /** Where a message would go in this set. */
    final int positionOf(Arrival arrival) {
        return arrival.position() == Arrival.NEXT ? extent : arrival.position();
    }

    /** Whether nothing is left to store for this key. */
    public final boolean isVacant() {
        return keptUntil() == 0;
    }

    /** When a store must next look at this key: to end its set, or to forget it. */
    public final long keptUntil() {
        if (open) {
            return dueAt;
        }
        return changeValue == null ? rememberedUntil : NEVER;
    }

    /** An estimate of the heap that the set takes. */
    public long heapBytes() {
        return 0;
    }

    /** What stands for the messages that the set has let go. A stored set has none, as its sources are acknowledged. */
    @Nullable
    Residue residue() {
        return null;
    }

    /** The fold of this set, which is made when first needed. */
    Fold fold(Supplier<Fold> folds) {
        throw new IllegalStateException("Only a set in memory can be folded.");
    }

    /** Says that the set, which is empty, is likely to get so many entries. */
    void expect(long entries) {}

    /** Releases a message that is counted and not held. Its source still waits for the set. */
    void letGo(Entry entry) {
        entry.release();
    }

    /** Keeps only the later of two bodies: this entry's, and that of the last one given here. */
    void keepLastBody(Entry entry, Supplier<Retention.EarlierBodies> takers) {}

    /** The same until this set closes, and different for the next one of its key. */
    public abstract Object identity();

    protected abstract @Nullable Place placeOf(String distinctValue);

    protected abstract void notePlace(String distinctValue, Place place);

    /** Holds entries of the set that has just been cleared, which keeps them too. False if they are too large for that. */
    protected abstract boolean carry(List<Entry> entries, boolean holdsSources);

    /** Called before a key that had no open set gets one, and before any change. A store that is full throws. */
    protected abstract void admit();

    protected abstract @Nullable Entry get(int position);

    /** Whether an entry was put or tallied at this position. */
    protected abstract boolean has(int position);

    /** {@link #has}, for asking about many parts. */
    protected IntPredicate positions() {
        return this::has;
    }

    /** Holds the entry at its index, in place of any other. */
    protected abstract void put(Entry entry);

    /** Notes that a position is accounted for, and holds no entry there. */
    protected abstract void tally(int position);

    /** An entry that is in no position, kept only so that there is a message to copy. */
    protected abstract @Nullable Entry spare();

    protected abstract void spare(Entry entry);

    /** Holds the entry for a later set, behind the others with its index. */
    protected abstract void enqueue(Entry entry);

    /** Removes and returns the oldest queued entry of each index. */
    protected abstract List<Entry> dequeueRound();

    /** The entries by position, in a list that the caller may keep and change. */
    protected abstract List<Entry> entries();

    /**
     * {@link #entries}, for a set that is about to close. Until {@link #clear}, a store may give outlines that have only a
     * source, a status and a time. So may {@link #dequeueRound}.
     */
    protected List<Entry> entriesToClose() {
        return entries();
    }

    /** The events that the set holds. A store may fill an {@code empty} timeline with outlines of them. */
    protected abstract Timeline timeline(Supplier<Timeline> empty);

    /** Holds an entry by its time. Its {@code number} is higher than those of the key's earlier ones. */
    protected abstract void putEvent(Entry event, long number, Supplier<Timeline> empty);

    /**
     * Turns events of the timeline into the entries of a set that is about to close, in place. The first few leave this set, and
     * {@link #filled} is already without them. The others stay, and so are copied.
     */
    protected abstract void takeEvents(List<Entry> events, int leaving);

    /** Forgets the entries, the tally and the spare entry, but not the queue. */
    protected abstract void clear();
}
