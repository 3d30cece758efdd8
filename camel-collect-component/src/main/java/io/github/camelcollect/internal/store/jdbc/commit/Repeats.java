package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.store.jdbc.rows.Ids;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the messages of one transaction that have been counted before, and stores the origins of the others.
 *
 * <p>A transaction that does not {@linkplain #lookUp look them up} goes by the rows that this node wrote last. If another has written
 * one since, or is doing so at that moment, the commit is a conflict, and the next attempt looks.
 */
final class Repeats {
    private static final char UNSEEN = '.';
    private static final char ADDED = '+';

    /** The mark of the first {@link DiscardReason}. The others follow it. */
    private static final char DISCARDED = 'a';

    private static final List<DiscardReason> REASONS = List.of(DiscardReason.values());

    boolean foundAny;

    private final Repository repository;
    private final Map<UUID, SourceLog> logs = new HashMap<>();
    private final Map<UUID, Marks> changed = new HashMap<>();
    private Map<UUID, OriginRow> stored = Map.of();

    /** The rows as this transaction leaves them. */
    private final List<KeyRow> savedLogs = new ArrayList<>();

    private final List<OriginRow> savedOrigins = new ArrayList<>();

    /** A row that this transaction is changing. */
    private static final class Marks {
        final StringBuilder text = new StringBuilder();
        long log = OriginRow.NO_LOG;
        long place;
    }

    Repeats(Repository repository) {
        this.repository = repository;
    }

    static Set<UUID> logsOf(List<? extends Request> requests) {
        return identitiesOf(requests)
                .map(Identity::log)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** Takes these logs from rows that were locked or remembered. */
    void take(Set<UUID> ids, Map<UUID, KeyRow> rows) {
        ids.forEach(id -> logs.put(id, new SourceLog(id, rows.get(id))));
    }

    void recall(List<? extends Request> requests, SetCache cache) {
        take(logsOf(requests), cache.logs);
        stored = cache.origins;
    }

    boolean hasLogOf(Request request) {
        return request.identity == null || request.identity.log() == null || logs.containsKey(request.identity.log());
    }

    void lookUp(List<? extends Request> requests) {
        stored = repository.origins.find(
                identitiesOf(requests).map(Identity::row).collect(Collectors.toSet()));
    }

    /** Null if the message is new. One that was discarded is so again, since {@code discardUri} may not have taken it. */
    @Nullable
    DiscardReason check(Request request) {
        Identity message = request.identity;
        if (message == null) {
            return null;
        }
        Marks own = changed.get(message.row());
        CharSequence marks = own == null ? storedMarks(message) : own.text;
        char mark = message.mark() < marks.length() ? marks.charAt(message.mark()) : UNSEEN;
        request.isCounted =
                mark != UNSEEN || (message.log() != null && logOf(message).wasConfirmedDuring(message));
        if (!request.isCounted) {
            return null;
        }
        foundAny = true;
        return mark < DISCARDED ? DiscardReason.REPEATED : REASONS.get(mark - DISCARDED);
    }

    /** The rule has taken the message, or discarded it for this reason. */
    void remember(Request request, @Nullable DiscardReason discarded) {
        Identity message = request.identity;
        if (message == null || request.isCounted) {
            return;
        }
        request.isCounted = true;
        Marks marks = changed.get(message.row());
        if (marks == null) {
            marks = new Marks();
            marks.text.append(storedMarks(message));
            changed.put(message.row(), marks);
        }
        while (marks.text.length() <= message.mark()) {
            marks.text.append(UNSEEN);
        }
        marks.text.setCharAt(
                message.mark(), discarded == null ? ADDED : (char) (DISCARDED + REASONS.indexOf(discarded)));
        marks.place = Math.max(marks.place, message.place());
        if (message.log() != null) {
            logOf(message).add(message);
            marks.log = SourceLog.numberOf(message.log());
        }
    }

    void save(long now) {
        logs.keySet().stream()
                .sorted(Ids.ROW_ORDER)
                .forEach(
                        id -> savedLogs.add(Objects.requireNonNull(logs.get(id)).save(repository, now)));
        changed.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Ids.ROW_ORDER))
                .forEach(each -> save(each.getKey(), each.getValue()));
    }

    void cacheIn(SetCache cache) {
        cache.keepSources(savedLogs, savedOrigins);
    }

    private void save(UUID id, Marks marks) {
        OriginRow former = stored.get(id);
        OriginRow row = new OriginRow(
                id, marks.log, Math.max(marks.place, former == null ? 0 : former.place()), marks.text.toString());
        if (former == null) {
            repository.origins.insert(row);
        } else {
            repository.origins.update(row, former);
        }
        if (row.log() != OriginRow.NO_LOG) {
            savedOrigins.add(row);
        }
    }

    /** An id that has had its time counts as forgotten, though it has not been swept yet. */
    private String storedMarks(Identity message) {
        OriginRow row = stored.get(message.row());
        return row == null || (message.log() == null && row.place() <= message.readSince()) ? "" : row.marks();
    }

    private SourceLog logOf(Identity message) {
        return Objects.requireNonNull(logs.get(message.log()));
    }

    private static Stream<Identity> identitiesOf(List<? extends Request> requests) {
        return requests.stream().map(request -> request.identity).filter(Objects::nonNull);
    }
}
