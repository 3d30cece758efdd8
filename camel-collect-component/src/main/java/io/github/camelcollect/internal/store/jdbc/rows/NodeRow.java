package io.github.camelcollect.internal.store.jdbc.rows;

import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A row of {@code collect_node}: one running collector, with its mode and wires as a {@code definition}.
 *
 * @param readUntil until when it has read the topics of its join; the highest number if it reads none
 */
public record NodeRow(UUID id, String collector, String layout, String definition, long aliveUntil, long readUntil) {
    /** How the definition of each node begins since format 2. The table has no column for {@code readUntil}, so that follows. */
    public static final String MARK = "format 2: ";

    private static final Pattern STORED = Pattern.compile(MARK + "read until (\\d+), (.*)", Pattern.DOTALL);

    public static NodeRow read(UUID id, String collector, String layout, String stored, long aliveUntil) {
        Matcher parts = STORED.matcher(stored);
        return parts.matches()
                ? new NodeRow(id, collector, layout, parts.group(2), aliveUntil, Long.parseLong(parts.group(1)))
                : new NodeRow(id, collector, layout, stored, aliveUntil, Long.MAX_VALUE);
    }

    public String storedDefinition() {
        return MARK + "read until " + readUntil + ", " + definition;
    }
}
