package io.github.camelcollect.examples.demo;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;
import org.apache.camel.util.FileUtil;
import org.slf4j.LoggerFactory;

/** Runs {@link VisitRoutes} over one folder, once. */
final class VisitFolder {
    /** noop leaves the files as they are, and synchronous takes them one at a time. */
    private static final String READ_ONCE =
            "file:in?noop=true&includeExt=json&synchronous=true&initialDelay=0&repeatCount=1";

    private VisitFolder() {}

    static void join(Path folder, Path output, PrintStream out) throws Exception {
        if (folder.toRealPath().startsWith(output.toFile().getCanonicalFile().toPath())) {
            throw new IOException("The demo empties " + output + " for its results. Copy the visits elsewhere.");
        }
        FileUtil.removeDir(output.toFile());
        // The report says all that the collector's warnings would.
        ((Logger) LoggerFactory.getLogger("io.github.camelcollect")).setLevel(Level.ERROR);
        Report report = new Report();
        FirstPoll poll = new FirstPoll();
        try (CamelContext camel = new DefaultCamelContext()) {
            FileEndpoint visits = endpoint(camel, READ_ONCE, folder);
            visits.setPollStrategy(poll);
            camel.addRoutes(new VisitRoutes(visits, endpoint(camel, "file:out?charset=UTF-8", output), report));
            camel.start();
            if (poll.files.get() == 0) {
                throw new IOException("There are no readable .json files in " + folder);
            }
        }
        report.print(out);
        out.println("\n" + report.totals() + " The joined visits are in " + output);
    }

    /** The folder stays out of the URI, where characters such as ? and $ would mean something. */
    private static FileEndpoint endpoint(CamelContext camel, String uri, Path folder) {
        FileEndpoint endpoint = camel.getEndpoint(uri, FileEndpoint.class);
        endpoint.setFile(folder.toAbsolutePath().toFile());
        return endpoint;
    }

    private static final class FirstPoll extends DefaultPollingConsumerPollStrategy {
        final CompletableFuture<Integer> files = new CompletableFuture<>();

        @Override
        public void commit(Consumer consumer, Endpoint endpoint, int polled) {
            files.complete(polled);
        }

        @Override
        public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause) {
            files.completeExceptionally(cause);
            return false;
        }
    }
}
