package io.github.camelcollect.internal.options;

import io.github.camelcollect.internal.codec.StoredTypes;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where a collector's sets are kept, if not in memory.
 *
 * @param maxRecoveries how often a set comes again after its node has died, or could not restore it
 * @param lease how long a silent node keeps the sets that it was delivering
 */
public record StorageSettings(
        DataSource dataSource,
        List<String> storedTypes,
        @Nullable Object objectMapper,
        int maxRedeliveries,
        int maxRecoveries,
        Duration lease,
        @Nullable MessageId messageId,
        Duration rememberIdsFor) {
    /** With pauses that grow to a minute, these last a little over an hour. */
    private static final int MAX_REDELIVERIES = 70;

    private static final int MAX_RECOVERIES = 5;

    private static final Pattern PACKAGE = Pattern.compile("[\\p{L}_$][\\p{L}\\d_$]*(\\.[\\p{L}_$][\\p{L}\\d_$]*)*");

    static @Nullable StorageSettings read(Options options) {
        DataSource dataSource = isStored(options) ? options.bean("dataSource", DataSource.class) : null;
        if (dataSource == null) {
            // A test may write none in place of the database. Of these, only messageId would change a result in memory.
            boolean optsOut = options.value("dataSource") != null;
            for (String name :
                    List.of("storedTypes", "objectMapper", "maxRedeliveries", "lease", "messageId", "rememberIdsFor")) {
                boolean harmless = optsOut && !name.equals("messageId");
                Options.require(!options.isGiven(name) || harmless, "dataSource", name, "#db");
                options.value(name);
            }
            return null;
        }
        Duration lease = options.duration("lease", Duration.ofSeconds(10));
        options.refuseIf(lease.toSeconds() < 1, "lease", "Use 1s or more.");
        Duration idTime = options.duration("rememberIdsFor", Duration.ofDays(1));
        options.refuseIf(
                idTime.isZero(),
                "rememberIdsFor",
                "Use a time within which a source would give a message again, such as 1h.");
        return new StorageSettings(
                dataSource,
                storedTypes(options),
                objectMapper(options),
                attempts(options, MAX_REDELIVERIES),
                attempts(options, MAX_RECOVERIES),
                lease,
                MessageId.read(options),
                idTime);
    }

    /** With {@code dataSource=none} a collector stays in memory, whatever the component has. */
    static boolean isStored(Options options) {
        Object dataSource = options.value("dataSource");
        return dataSource != null && !(dataSource instanceof String && options.is("dataSource", "none"));
    }

    static @Nullable Object objectMapper(Options options) {
        Object mapper = options.bean("objectMapper", Object.class);
        if (mapper != null && !StoredTypes.isMapper(mapper)) {
            throw options.invalid("objectMapper", "Name an ObjectMapper of Jackson 2 or 3 in the registry, as #name.");
        }
        return mapper;
    }

    private static int attempts(Options options, int otherwise) {
        return (int) options.number("maxRedeliveries", otherwise, 0, Integer.MAX_VALUE - 2);
    }

    static List<String> storedTypes(Options options) {
        List<String> packages = options.list("storedTypes").stream()
                .map(name -> name.replaceFirst("\\.\\*{0,2}$", ""))
                .toList();
        if (!packages.stream().allMatch(PACKAGE.asMatchPredicate())) {
            throw options.invalid("storedTypes", "Name packages, as in storedTypes=com.acme.orders,com.acme.billing.");
        }
        return packages;
    }
}
