package io.github.camelcollect;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Expression;
import org.apache.camel.builder.EndpointConsumerBuilder;
import org.apache.camel.builder.EndpointProducerBuilder;
import org.apache.camel.support.builder.ExpressionBuilder;

/** An endpoint builder whose URI says everything, as {@code wireTap} and the route model look at nothing else. */
interface EndpointBuilder extends EndpointConsumerBuilder, EndpointProducerBuilder {
    @Override
    String getRawUri();

    @Override
    default Endpoint resolve(CamelContext context) {
        return context.getEndpoint(getRawUri());
    }

    @Override
    default <T extends Endpoint> T resolve(CamelContext context, Class<T> type) {
        return context.getEndpoint(getRawUri(), type);
    }

    @Override
    default Expression expr(CamelContext context) {
        return ExpressionBuilder.constantExpression(getRawUri());
    }

    @Override
    default void doSetProperty(String name, Object value) {
        throw immutable(name);
    }

    @Override
    default void doSetMultiValueProperty(String name, String key, Object value) {
        throw immutable(key);
    }

    @Override
    default void doSetMultiValueProperties(String name, String prefix, Map<String, Object> values) {
        throw immutable(name);
    }

    private static UnsupportedOperationException immutable(String option) {
        return new UnsupportedOperationException(
                "This builder cannot be changed. Use the copy that option(\"" + option + "\", value) returns.");
    }
}
