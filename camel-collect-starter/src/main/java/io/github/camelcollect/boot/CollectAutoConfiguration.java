package io.github.camelcollect.boot;

import io.github.camelcollect.CollectComponent;
import io.github.camelcollect.internal.options.Defaults;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ComponentCustomizer;
import org.apache.camel.spring.boot.CamelAutoConfiguration;
import org.apache.camel.spring.boot.util.ConditionalOnHierarchicalProperties;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Gives the {@code collect:} component the application's {@code camel.component.collect.*} properties. */
@AutoConfiguration(after = CamelAutoConfiguration.class)
@ConditionalOnBean(CamelContext.class)
@ConditionalOnHierarchicalProperties({"camel.component", Defaults.PREFIX})
public class CollectAutoConfiguration {
    static final String SCHEME = "collect";

    @Bean
    @ConditionalOnHierarchicalProperties({"camel.component.customizer", Defaults.PREFIX + ".customizer"})
    static ComponentCustomizer collectProperties(Environment environment) {
        return ComponentCustomizer.forType(CollectComponent.class, new CollectProperties(environment)::applyTo);
    }

    /** Camel makes a component when a route first names it, which would leave a wrong property unnoticed till then. */
    @Bean
    SmartInitializingSingleton collectComponentCreator(CamelContext context) {
        return () -> context.getComponent(SCHEME, true, false);
    }
}
