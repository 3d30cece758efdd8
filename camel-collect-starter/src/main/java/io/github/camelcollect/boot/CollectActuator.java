package io.github.camelcollect.boot;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.monitoring.CollectorReport;
import io.github.camelcollect.ops.Operations;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;

/** The collectors at {@code /actuator/collect}. It has Spring's {@code Nullable}, the only one that Boot 3 reads. */
@WebEndpoint(id = "collect", defaultAccess = Access.READ_ONLY)
public class CollectActuator {
    final Operations operations;

    CollectActuator(Operations operations) {
        this.operations = operations;
    }

    @ReadOperation
    public WebEndpointResponse<Object> collectors() {
        return respond(() -> Map.of("collectors", operations.collectors(), "diagram", operations.diagram()));
    }

    @ReadOperation
    public WebEndpointResponse<Object> collector(
            @Selector String name, @Nullable String key, @Nullable Integer offset, @Nullable Integer limit) {
        return respond(() -> CollectorReport.of(operations, name, key, offset, limit));
    }

    static WebEndpointResponse<Object> respond(Supplier<Object> answer) {
        try {
            return new WebEndpointResponse<>(answer.get());
        } catch (NoSuchElementException e) {
            return refusal(e, WebEndpointResponse.STATUS_NOT_FOUND);
        } catch (IllegalArgumentException e) {
            return refusal(e, WebEndpointResponse.STATUS_BAD_REQUEST);
        } catch (CollectException e) {
            return refusal(e, WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE);
        }
    }

    private static WebEndpointResponse<Object> refusal(RuntimeException why, int status) {
        return new WebEndpointResponse<>(Map.of("error", String.valueOf(why.getMessage())), status);
    }
}
