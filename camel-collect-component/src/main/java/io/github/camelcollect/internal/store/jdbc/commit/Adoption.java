package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Effects;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.RunKey;
import io.github.camelcollect.internal.engine.Status;
import io.github.camelcollect.internal.store.jdbc.lease.InlineRows;
import io.github.camelcollect.internal.store.jdbc.lease.Manifest;
import io.github.camelcollect.internal.store.jdbc.lease.StoredContent;
import io.github.camelcollect.internal.store.jdbc.rows.EntryRow;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.SetSize;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A set that was held in memory while it was open, on its way into the database now that it has closed. */
final class Adoption extends Request {
    private final UUID id = Ids.next();
    private final ClosedSet set;

    /** The entries that get a row, with their slots. */
    private final Map<Entry, Long> slots = new LinkedHashMap<>();

    private final byte[] manifest;

    /** The first rows, which are all of them unless the set is large. */
    private final List<EntryRow> encoded = new ArrayList<>();

    private long bytes;

    Adoption(KeyedSets owner, ClosedSet set, Effects effects) {
        super(owner, effects);
        this.set = set;
        set.entries().stream()
                .filter(entry -> entry.status() != Status.MISSING)
                .forEach(entry -> slots.put(entry, (long) entry.index()));
        Entry last = set.last();
        Long lastSlot = last == null ? null : slotOf(last);

        for (Iterator<Entry> entries = slots.keySet().iterator(); entries.hasNext() && !isLarge(); ) {
            EntryRow row = encode(entries.next());
            encoded.add(row);
            bytes += row.length();
        }

        manifest = Manifest.write(
                set,
                entry -> slots.getOrDefault(entry, entry.equals(last) ? lastSlot : null),
                isLarge() ? null : encoded);

        if (set.key() instanceof RunKey run && run.origin() != null) {
            identity = Identity.of(owner.context, run.origin(), "", set.entries());
        }
    }

    /** A large set gets a transaction of its own, in which its messages are encoded as they are written. */
    boolean isLarge() {
        return bytes > InlineRows.MAX_CLOSED_BYTES;
    }

    @Override
    long bytes() {
        return bytes;
    }

    void addAlone(Repository repository) {
        Repeats repeats = new Repeats(repository);
        Set<UUID> logs = Repeats.logsOf(List.of(this));
        repeats.take(logs, repository.keys.lock(logs));
        repeats.lookUp(List.of(this));
        addTo(repository, repeats);
        repeats.save(owner.context.database().now());
    }

    void addTo(Repository repository, Repeats repeats) {
        forgetAttempt(null);
        if (repeats.check(this) != null) {
            followUps.add(this::dropAsRepeat);
            return;
        }
        repeats.remember(this, null);
        if (isLarge()) {
            encoded.forEach(repository.entries.writes()::insert);
        }
        long total = bytes;
        long written = 0;
        for (Entry entry : slots.keySet().stream().skip(encoded.size()).toList()) {
            if (total - written > SetSize.PAGE_BYTES) {
                repository.flush();
                written = total;
            }
            EntryRow row = encode(entry);
            repository.entries.writes().insert(row);
            total += row.length();
        }
        StoredContent content = new StoredContent(
                manifest, new SetSize(slots.size(), total), isLarge() ? List.of() : encoded, !isLarge(), set);
        Consumer<Effects> handOver = owner.context.handover().close(repository, id, content, true);
        // This acknowledges the set's sources, which may be slow. A run has only one set, so no order is at stake.
        followUps.add(() -> handOver.accept(effects));
    }

    private void dropAsRepeat() {
        set.entries().stream()
                .filter(Entry::hasMessage)
                .forEach(entry -> effects.discarded(set.key(), entry, DiscardReason.REPEATED));
        set.release();
        effects.wasReset(set.key());
    }

    /** The last entry may be a copy of one in the set, at another index. Equal messages are not the same message. */
    @SuppressWarnings("ReferenceEquality")
    private long slotOf(Entry last) {
        return (slots.containsKey(last) ? Stream.of(last) : slots.keySet().stream())
                .filter(entry -> entry.headerPairs() == last.headerPairs()
                        && entry.details() == last.details()
                        && entry.status() == last.status()
                        && Objects.equals(entry.source(), last.source()))
                .findFirst()
                .map(slots::get)
                .orElseGet(() -> slots.computeIfAbsent(last, spare -> EntryRow.SPARE));
    }

    private EntryRow encode(Entry entry) {
        byte[] content = owner.context.codec().encode(entry);
        return new EntryRow(id, Objects.requireNonNull(slots.get(entry)), entry.timestamp(), content);
    }
}
