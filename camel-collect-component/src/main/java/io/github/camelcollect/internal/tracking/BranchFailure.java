package io.github.camelcollect.internal.tracking;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.camel.Failures;
import io.github.camelcollect.internal.message.ErrorInfo;
import io.github.camelcollect.internal.route.plan.Slot;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * How a branch failed.
 *
 * @param exchange a copy of the exchange as it failed, or null if it was not kept
 * @param reportedTo the collector to which an error handler sent that exchange, to speak for itself
 */
public record BranchFailure(
        @Nullable Throwable cause,
        @Nullable Exchange exchange,
        @Nullable TrackingListener reportedTo) {

    static BranchFailure of(Exchange exchange, @Nullable TrackingListener reportedTo) {
        return new BranchFailure(ErrorInfo.causeOf(exchange), TrackingState.untrackedCopy(exchange), reportedTo);
    }

    static BranchFailure causedBy(@Nullable Throwable cause) {
        return new BranchFailure(cause, null, null);
    }

    /** For a branch whose copy of the exchange was still waiting for a thread when its step gave up. */
    static BranchFailure notStarted() {
        return causedBy(new CollectException("its fan-out timed out before the branch had started"));
    }

    /** For a branch whose copy of the exchange is gone, and never began it. */
    static BranchFailure lost() {
        return causedBy(
                new CollectException(
                        "its message is gone: a queue or a thread pool dropped it, or a step such as aggregate() did not pass it on"));
    }

    /** Whether the error went back to the message's source, which may deliver it again. */
    public boolean mayBeRedelivered() {
        return reportedTo == null && exchange != null && Failures.isUnhandled(exchange);
    }

    boolean isReportFor(Slot slot) {
        return reportedTo == slot.target().collector();
    }

    /** Lets go of a report that fills no slot. */
    void discard() {
        if (reportedTo != null && exchange != null) {
            reportedTo.discardReport(exchange);
        }
    }
}
