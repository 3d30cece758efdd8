package io.github.camelcollect;

import org.apache.camel.spi.Metadata;

/** The headers that a collector sets. */
public final class CollectHeaders {

    @Metadata(
            description =
                    "On what goes to discardUri, the reason: replaced, duplicate, late, future, reset, skipped, leftOut,"
                            + " refused, timeout, failed or stopped.",
            javaType = "String")
    public static final String DISCARD_REASON = "CamelCollectDiscardReason";

    private CollectHeaders() {}
}
