package io.github.camelcollect.internal.source.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.DefaultCamelCatalog;
import org.apache.camel.tooling.model.BaseOptionModel;
import org.apache.camel.tooling.model.ComponentModel;
import org.junit.jupiter.api.Test;

class ConsumerTableTest {
    private final CamelCatalog catalog = new DefaultCamelCatalog();

    @Test
    void eachNameIsAConsumerInCamelsCatalog() {
        assertThat(ConsumerTable.NOTHING_TO_ACKNOWLEDGE)
                .allSatisfy(name -> assertThat(catalog.componentModel(name))
                        .as(name)
                        .isNotNull()
                        .returns(false, ComponentModel::isProducerOnly));
    }

    @Test
    void noneOfThemHasAnOptionAboutAcknowledging() {
        assertThat(ConsumerTable.NOTHING_TO_ACKNOWLEDGE)
                .allSatisfy(
                        name -> assertThat(catalog.componentModel(name).getEndpointOptions())
                                .as(name)
                                .extracting(BaseOptionModel::getName)
                                .noneMatch(
                                        option -> option.matches(
                                                "(?i)(auto|manual)?ack.*|.*commit.*|transacted|onConsume.*|delete|deleteAfter.*|.*checkpoint.*")));
    }

    @Test
    void theOptionsThatMakeAConsumerAcknowledgeExist() {
        ConsumerTable.ACKNOWLEDGES_ONLY_WITH.forEach(
                (name, options) -> assertThat(catalog.componentModel(name).getEndpointOptions())
                        .as(name)
                        .extracting(BaseOptionModel::getName)
                        .containsAll(options));
    }
}
