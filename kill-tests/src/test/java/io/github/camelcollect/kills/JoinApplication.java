package io.github.camelcollect.kills;

import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.ops.StorageState;
import io.github.camelcollect.storage.Sql;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/**
 * What runs in the JVM of a {@link Node}. It takes commands on its standard input until that ends, and reports on its
 * standard output, where a line that was written outlives a kill.
 */
public final class JoinApplication extends RouteBuilder {
    private static final String COLLECTOR = "paid";

    private final String source;

    /** H2 has a file of its own, so there is no table of pairs in it. */
    private final boolean writesPairs;

    private JoinApplication(String source, boolean writesPairs) {
        this.writesPairs = writesPairs;
        this.source = source;
    }

    /** The arguments are the JDBC URL, and the source's URI and address. */
    public static void main(String[] arguments) throws Exception {
        CamelContext camel = new DefaultCamelContext();
        DataSource pool = Sql.pool(arguments[0]);
        camel.getRegistry().bind("db", pool);
        camel.getRegistry().bind("transactions", new DataSourceTransactionManager(pool));
        if (arguments[1].startsWith("jms:")) {
            camel.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory(arguments[2])));
        }
        camel.addRoutes(new JoinApplication(arguments[1], !arguments[0].startsWith("jdbc:h2:")));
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
                // Sends return at once, and the files would be done before the first kill.
                route = route.split(body().tokenize("\n")).streaming().process(row -> LockSupport.parkNanos(1_000_000));
            }
            route.setHeader("key", body().regexReplaceAll(",.*", ""))
                    .to("collect:" + COLLECTOR)
                    .process(sent -> System.out.println("sent"));
        }

        // The lease is short, or each run would end with a wait of 10 s for the sets of the last node that was killed.
        RouteDefinition joined = from("collect:" + COLLECTOR + "?dataSource=#db&correlate=header.key&combine=object"
                        + "&timeout=1h&onTimeout=partial&lease=2s")
                .process(JoinApplication::reportSet);
        if (writesPairs) {
            joined.transacted()
                    .filter(header("pair").isNotNull())
                    .to("sql:INSERT INTO pairs VALUES (:#pair)?dataSource=#db");
        }
    }

    private static void reportSet(Exchange exchange) {
        Map<?, ?> set = exchange.getMessage().getBody(Map.class);
        Object order = set.get(Workload.ORDERS);
        Object payment = set.get(Workload.PAYMENTS);
        String text = Workload.describe(order, payment);
        boolean isPair = order != null && payment != null;
        exchange.getMessage().setHeader("pair", isPair ? text : null);
        System.out.println((isPair ? "pair " : "orphan ") + text);
    }

    /** The open sets are listed, since a node's count of them learns of other nodes' changes late. */
    private static void reportState(Operations operations) {
        int open = operations.openSets(COLLECTOR, 0, 1000).items().size();
        StorageState storage = operations.collector(COLLECTOR).storage();
        System.out.println("state " + open + " " + storage.undelivered() + " " + storage.parked());
    }
}
