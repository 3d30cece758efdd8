package io.github.camelcollect.boot;

import io.github.camelcollect.ops.Operations;
import org.apache.camel.CamelContext;
import org.apache.camel.spring.boot.CamelAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Adds {@code /actuator/collect} to an application that has the actuator and exposes that endpoint. */
@AutoConfiguration(after = CamelAutoConfiguration.class)
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(CamelContext.class)
public class CollectActuatorAutoConfiguration {

    /** Boot also grants full access for {@code enabled=true} and by a default for all endpoints. Neither is consent. */
    @Bean
    @ConditionalOnMissingBean
    @ConditionalOnAvailableEndpoint
    CollectActuator collectActuator(CamelContext context, Environment environment) {
        Access access = Binder.get(environment)
                .bind("management.endpoint.collect.access", Access.class)
                .orElse(Access.READ_ONLY);
        Operations operations = Operations.of(context);
        return access == Access.UNRESTRICTED
                ? new WritableCollectActuator(operations)
                : new CollectActuator(operations);
    }
}
