package io.github.camelcollect.examples.testing;

import static org.apache.camel.builder.AdviceWith.adviceWith;

import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.test.spring.junit5.CamelSpringBootTest;
import org.apache.camel.test.spring.junit5.UseAdviceWith;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

@CamelSpringBootTest
@SpringBootTest(properties = "paid.store=none")
@UseAdviceWith
@DirtiesContext
class AdvisedShopTest {
    @Autowired
    CamelContext context;

    @Autowired
    ProducerTemplate template;

    @Test
    void aBranchCanBeReplaced() throws Exception {
        adviceWith(
                context,
                "stock",
                route -> route.weaveById("lookUpStock").replace().setBody().constant(0));
        adviceWith(context, "quoted", route -> route.weaveAddLast().to("mock:quoted"));
        context.start();
        MockEndpoint quoted = context.getEndpoint("mock:quoted", MockEndpoint.class);
        quoted.message(0).body().isEqualTo(Map.of("price", 12, "stock", 0));

        template.sendBody("direct:quote", "tea");

        quoted.assertIsSatisfied();
    }
}
