package io.github.camelcollect.examples.testing;

import static org.apache.camel.builder.AdviceWith.adviceWith;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectTimeoutException;
import io.github.camelcollect.ops.Operations;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.test.junit5.CamelContextConfiguration;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.apache.camel.test.junit5.TestExecutionConfiguration;
import org.junit.jupiter.api.Test;

class ShopRoutesTest extends CamelTestSupport {
    @Override
    public void configureTest(TestExecutionConfiguration test) {
        test.withUseAdviceWith(true);
    }

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new ShopRoutes();
    }

    @Override
    public void configureContext(CamelContextConfiguration context) {
        super.configureContext(context);
        Properties properties = new Properties();
        properties.setProperty("paid.store", "none");
        context.withUseOverridePropertiesWithPropertiesComponent(properties);
    }

    @Test
    void aJoin() throws Exception {
        adviceWith(context, "quoted", route -> route.mockEndpoints("log:*"));
        context.start();
        getMockEndpoint("mock:log:quoted").message(0).body().isEqualTo(Map.of("price", 12, "stock", 3));

        template.sendBody("direct:quote", "tea");

        MockEndpoint.assertIsSatisfied(context);
    }

    @Test
    void oneBranchAlone() throws Exception {
        adviceWith(
                context,
                "price",
                route -> route.weaveByToUri("collect:*").replace().to("mock:wire"));
        context.start();
        getMockEndpoint("mock:wire").expectedBodiesReceived(12);

        template.sendBody("direct:price", "tea");

        MockEndpoint.assertIsSatisfied(context);
    }

    @Test
    void aFailingBranch() throws Exception {
        adviceWith(
                context,
                "stock",
                route -> route.weaveById("lookUpStock").replace().throwException(new IOException("down")));
        adviceWith(context, "quoted", route -> route.mockEndpoints("log:*"));
        context.start();
        getMockEndpoint("mock:log:problem")
                .message(0)
                .exchangeProperty(Exchange.EXCEPTION_CAUGHT)
                .isInstanceOf(BranchFailedException.class);

        template.send("direct:quote", exchange -> exchange.getMessage().setBody("tea"));

        MockEndpoint.assertIsSatisfied(context);
    }

    @Test
    void aTimeout() throws Exception {
        adviceWith(context, "paid", route -> route.mockEndpoints("log:*"));
        context.start();
        getMockEndpoint("mock:log:problem")
                .message(0)
                .exchangeProperty(Exchange.EXCEPTION_CAUGHT)
                .isInstanceOf(CollectTimeoutException.class);

        template.sendBodyAndHeader("direct:order", "tea", "orderId", 7);
        Operations.of(context).expire("paid", "7");

        MockEndpoint.assertIsSatisfied(context);
    }
}
