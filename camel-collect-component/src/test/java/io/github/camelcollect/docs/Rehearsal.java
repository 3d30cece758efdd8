package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.camelcollect.Routes;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.camel.StreamCache;
import org.apache.camel.component.log.LogComponent;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ProcessorEndpoint;
import org.apache.camel.support.ResourceHelper;
import org.h2.jdbcx.JdbcConnectionPool;

/** Runs one block in a context of its own, in which {@code log:} keeps what it is sent, and follows its cues. */
final class Rehearsal {
    /** After this long an expectation is left to be met by the stop, which ends every window. */
    private static final long PATIENCE_MILLIS = 1000;

    private final Map<String, BlockingQueue<JsonNode>> logs = new ConcurrentHashMap<>();
    private final List<Cue> unmet = new ArrayList<>();

    private Rehearsal() {}

    static void run(Block block, JavaBlocks compiled) throws Exception {
        assertThat(block.cues())
                .as("%s needs an expect comment after it, or a from comment before it", block)
                .anyMatch(Cue::isExpectation);
        new Rehearsal().play(block, compiled);
    }

    private void play(Block block, JavaBlocks compiled) throws Exception {
        JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
        try (Routes routes = new Routes()) {
            routes.context.getRegistry().bind("db", database);
            routes.context.addComponent("log", new Logs());
            if (block.isJava()) {
                routes.context.addRoutes(compiled.routesOf(block));
                routes.context.start();
            } else {
                startWithoutWarnings(routes, block);
            }
            for (Cue cue : block.cues()) {
                if (cue.isExpectation()) {
                    await(cue);
                } else {
                    Exception thrown = routes.template()
                            .send(cue.uri(), sent -> cue.fill(sent.getMessage()))
                            .getException();
                    assertThat(thrown != null)
                            .as("%s: the sender got %s", cue, thrown)
                            .isEqualTo(cue.verb().equals("fail"));
                }
            }
        } finally {
            database.dispose();
        }
        for (Cue cue : unmet) {
            judge(cue, logOf(cue.uri()).poll());
        }
    }

    private static void startWithoutWarnings(Routes routes, Block block) throws Exception {
        PrintStream console = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            routes.context.build();
            PluginHelper.getRoutesLoader(routes.context)
                    .loadRoutes(ResourceHelper.fromString("routes." + block.language(), block.code()));
            routes.context.start();
        } finally {
            System.setErr(console);
        }
        assertThat(log.toString(StandardCharsets.UTF_8)).as("the log").doesNotContain("notation");
    }

    private void await(Cue cue) throws Exception {
        boolean behindAnother = unmet.stream().anyMatch(earlier -> earlier.uri().equals(cue.uri()));
        JsonNode body = behindAnother ? null : logOf(cue.uri()).poll(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        if (body == null) {
            unmet.add(cue);
        } else {
            judge(cue, body);
        }
    }

    private static void judge(Cue cue, JsonNode body) throws Exception {
        assertThat(body != null).as("%s, but nothing came", cue).isTrue();
        assertThat(cue.isMetBy(body)).as("%s, but got %s", cue, body).isTrue();
    }

    private BlockingQueue<JsonNode> logOf(String uri) {
        return logs.computeIfAbsent(uri, unused -> new LinkedBlockingQueue<>());
    }

    private final class Logs extends LogComponent {
        @Override
        protected ProcessorEndpoint createEndpoint(String uri, String name, Map<String, Object> parameters) {
            parameters.clear();
            return new ProcessorEndpoint(uri, this, exchange -> {
                Object body = exchange.getMessage().getBody();
                boolean encoded = body instanceof byte[] || body instanceof InputStream || body instanceof StreamCache;
                Object value = encoded ? exchange.getMessage().getBody(String.class) : body;
                logOf("log:" + name).add(Cue.JSON.readTree(Cue.JSON.writeValueAsString(value)));
            });
        }
    }
}
