package io.github.camelcollect.boot;

import io.github.camelcollect.ops.Operations;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.BiPredicate;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.lang.Nullable;

/** The endpoint of an application that allows changes over HTTP. */
public final class WritableCollectActuator extends CollectActuator {

    WritableCollectActuator(Operations operations) {
        super(operations);
    }

    @WriteOperation
    public WebEndpointResponse<Object> change(
            @Selector String name, String action, @Nullable String key, @Nullable String id) {
        return respond(() -> switch (action.strip().toLowerCase(Locale.ROOT)) {
            case "complete" -> act(name, action, "open", "key", key, operations::complete);
            case "expire" -> act(name, action, "open", "key", key, operations::expire);
            case "expireall" -> Map.of("action", action, "expired", operations.expireAll(name));
            case "reset" -> act(name, action, "open", "key", key, operations::reset);
            case "replay" -> act(name, action, "parked", "id", id, operations::replay);
            case "send" -> act(name, action, "parked", "id", id, operations::sendParked);
            case "delete" -> act(name, action, "parked", "id", id, operations::deleteParked);
            case "replayall" -> Map.of("action", action, "replayed", operations.replayAll(name));
            default ->
                throw new IllegalArgumentException(
                        "There is no action " + action
                                + ". Use complete, expire, expireAll or reset, or for parked sets replay, replayAll, send or delete.");
        });
    }

    private static Object act(
            String name,
            String action,
            String kind,
            String field,
            @Nullable String value,
            BiPredicate<String, String> change) {
        if (value == null) {
            throw new IllegalArgumentException("The action " + action + " needs the field " + field + ".");
        }
        if (!change.test(name, value)) {
            throw new NoSuchElementException(
                    "collect:" + name + " has no " + kind + " set with the " + field + " '" + value + "'.");
        }
        return Map.of("action", action, field, value);
    }
}
