package io.github.camelcollect.internal.store.jdbc.commit;

import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.store.jdbc.rows.KeyRow;
import io.github.camelcollect.internal.store.jdbc.rows.OriginRow;
import io.github.camelcollect.internal.store.jdbc.sql.Ids;
import io.github.camelcollect.internal.store.jdbc.sql.Repository;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the messages of one transaction that have been counted before, and stores the origins of the others.
 *
 * <p>A transaction that does not {@linkplain #lookUp look them up} takes all for new. If one is not, or another node is storing it at that
 * moment, the primary key of {@code collect_origin} fails the commit, and the next attempt looks.
 */
final class Repeats {
    /** The rows of the logs, as this transaction leaves them. */
    final Map<UUID, KeyRow> saved = new HashMap<>();

    boolean foundAny;

    private final Repository repository;
    private final Map<UUID, SourceLog> logs = new TreeMap<>(Ids.ROW_ORDER);
    private final Map<UUID, OriginRow> added = new TreeMap<>(Ids.ROW_ORDER);
    private Map<UUID, OriginRow> stored = Map.of();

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

    boolean hasLogOf(Request request) {
        return logs.keySet().containsAll(logsOf(List.of(request)));
    }

    void lookUp(List<? extends Request> requests) {
        stored = repository.findOrigins(identitiesOf(requests).map(Identity::id).toList());
    }

    /** Null if the message is new. One that was discarded is so again, since {@code discardUri} may not have taken it. */
    @Nullable
    DiscardReason check(Request request) {
        Identity message = request.identity;
        if (message == null) {
            return null;
        }
        OriginRow earlier = added.getOrDefault(message.id(), stored.get(message.id()));
        request.isCounted = message.log() == null
                ? earlier != null && earlier.place() > message.readSince()
                : earlier != null || logOf(message).wasConfirmedDuring(message);
        if (!request.isCounted) {
            return null;
        }
        foundAny = true;
        return earlier == null || earlier.discarded() == null
                ? DiscardReason.REPEATED
                : DiscardReason.valueOf(earlier.discarded());
    }

    /** The rule has taken the message, or discarded it for this reason. */
    void remember(Request request, @Nullable DiscardReason discarded) {
        Identity message = request.identity;
        if (message == null || request.isCounted) {
            return;
        }
        request.isCounted = true;
        long log = OriginRow.NO_LOG;
        if (message.log() != null) {
            logOf(message).add(message);
            log = SourceLog.numberOf(message.log());
        }
        added.put(
                message.id(),
                new OriginRow(message.id(), log, message.place(), discarded == null ? null : discarded.name()));
    }

    void save(long now) {
        logs.forEach((id, log) -> saved.put(id, log.save(repository, now)));
        for (OriginRow row : added.values()) {
            OriginRow expired = stored.get(row.id());
            if (expired == null) {
                repository.insertOrigin(row);
            } else {
                repository.renewOrigin(row, expired);
            }
        }
    }

    private SourceLog logOf(Identity message) {
        return Objects.requireNonNull(logs.get(message.log()));
    }

    private static Stream<Identity> identitiesOf(List<? extends Request> requests) {
        return requests.stream().map(request -> request.identity).filter(Objects::nonNull);
    }
}
