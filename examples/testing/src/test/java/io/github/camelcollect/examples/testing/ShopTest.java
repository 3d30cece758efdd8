package io.github.camelcollect.examples.testing;

import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.ops.Operations;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.EndpointInject;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.test.spring.junit5.CamelSpringBootTest;
import org.apache.camel.test.spring.junit5.MockEndpoints;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@CamelSpringBootTest
@SpringBootTest(properties = "paid.store=none")
@MockEndpoints("log:*")
class ShopTest {
    @Autowired
    CamelContext context;

    @Autowired
    ProducerTemplate template;

    @EndpointInject("mock:log:paid")
    MockEndpoint paid;

    @EndpointInject("mock:log:problem")
    MockEndpoint problem;

    @Test
    void aPaidOrderIsJoinedAndAnUnpaidOneTimesOut() throws Exception {
        paid.message(0).body().isEqualTo(List.of("tea", 5));
        problem.message(0).exchangeProperty(Exchange.EXCEPTION_CAUGHT).isInstanceOf(CollectTimeoutException.class);

        template.sendBodyAndHeader("direct:order", "tea", "orderId", 7);
        template.sendBodyAndHeader("direct:order", "jam", "orderId", 8);
        template.sendBodyAndHeader("direct:payment", 5, "orderId", 7);
        Operations.of(context).expireAll("paid");

        MockEndpoint.assertIsSatisfied(context);
    }
}
