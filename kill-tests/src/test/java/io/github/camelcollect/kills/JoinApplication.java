package io.github.camelcollect.kills;

import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.StorageState;
import io.github.camelcollect.storage.Sql;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;

/**
 * What runs in the JVM of a {@link Node}. It takes commands on its standard input until that ends, and reports on its
 * standard output, where a line that was written outlives a kill.
 */
public final class JoinApplication extends RouteBuilder {
    private static final String COLLECTOR = "paid";

    private final String source;

    private JoinApplication(String source) {
        this.source = source;
    }

    /** The arguments are the JDBC URL, and the source's URI and address. */
    public static void main(String[] arguments) throws Exception {
        CamelContext camel = new DefaultCamelContext();
        camel.getRegistry().bind("db", Sql.pool(arguments[0]));
        if (arguments[1].startsWith("jms:")) {
            camel.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory(arguments[2])));
        }
        camel.addRoutes(new JoinApplication(arguments[1]));
        camel.start();
        System.out.println("started");

        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String command = commands.readLine(); command != null; command = commands.readLine()) {
            switch (command) {
                case "state" -> reportState(Operations.of(camel));
                case "expire" -> Operations.of(camel).expireAll(COLLECTOR);
                default -> camel.getRouteController().startRoute(command);
            }
        }
        camel.stop();
        System.exit(0);
    }

    @Override
    public void configure() {
        for (String wire : Workload.WIRES) {
            ProcessorDefinition<?> route =
                    from(source.replace("WIRE", wire)).routeId(wire).autoStartup(false);
            if (source.startsWith("file:")) {
                route = route.split(body().tokenize("\n")).streaming();
            }
            route.setHeader("key", body().regexReplaceAll(",.*", ""))
                    .to("collect:" + COLLECTOR)
                    .process(sent -> System.out.println("sent"));
        }

        // The lease is short, or each run would end with a wait of 10 s for the sets of the last node that was killed.
        from("collect:" + COLLECTOR + "?dataSource=#db&correlate=header.key&combine=object"
                        + "&timeout=1h&onTimeout=partial&lease=2s")
                .process(JoinApplication::reportSet);
    }

    private static void reportSet(Exchange exchange) {
        Map<?, ?> set = exchange.getMessage().getBody(Map.class);
        Object order = set.get(Workload.ORDERS);
        Object payment = set.get(Workload.PAYMENTS);
        System.out.println(
                (order == null || payment == null ? "orphan " : "pair ") + Workload.describe(order, payment));
    }

    /** The open sets are listed, since a node's count of them learns of other nodes' changes late. */
    private static void reportState(Operations operations) {
        int open = operations.openSets(COLLECTOR, 0, 1000).items().size();
        StorageState storage = operations.collector(COLLECTOR).storage();
        System.out.println("state " + open + " " + storage.undelivered() + " " + storage.parked());
    }
}
