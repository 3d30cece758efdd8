package io.github.camelcollect.boot;

import io.github.camelcollect.ops.Operations;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/** The endpoint of an application that allows changes over HTTP. */
public final class WritableCollectActuator extends CollectActuator {

    WritableCollectActuator(Operations operations) {
        super(operations);
    }

    @WriteOperation
    public WebEndpointResponse<Object> change(@Selector String name, String action, String key) {
        return respond(() -> {
            boolean found = switch (action.strip().toLowerCase(Locale.ROOT)) {
                case "complete" -> operations.complete(name, key);
                case "reset" -> operations.reset(name, key);
                default ->
                    throw new IllegalArgumentException("There is no action " + action + ". Use complete or reset.");
            };
            if (!found) {
                throw new NoSuchElementException("collect:" + name + " has no open set with the key '" + key + "'.");
            }
            return Map.of("action", action, "key", key);
        });
    }
}
