package io.github.camelcollect.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** One contender, set up: a way to send it work, and a count of the messages that went in and came out. */
final class Rig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration SPELL = Duration.ofMillis(350);
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(12);

    final CamelContext context;
    /** The end of a route, which counts the items of a list, or else one message. */
    final Processor sink =
            exchange -> cameOut(exchange.getMessage().getBody() instanceof Collection<?> items ? items.size() : 1);

    private final LongAdder in = new LongAdder();
    private final LongAdder out = new LongAdder();
    private final List<AutoCloseable> resources = new ArrayList<>();
    private final ProducerTemplate template;
    private Step step = (thread, round) -> {};
    private int messagesPerStep;
    private long timedRounds;

    /** One round of work. Each thread has its own number, and counts its rounds from 0. */
    interface Step {
        void run(int thread, long round) throws Exception;
    }

    Rig() {
        this(new DefaultCamelContext());
    }

    Rig(CamelContext context) {
        this.context = context;
        context.build();
        context.getRegistry().bind("sink", sink);
        context.start();
        template = context.createProducerTemplate();
    }

    Rig routes(LambdaRouteBuilder routes) throws Exception {
        RouteBuilder.addRoutes(context, routes);
        return this;
    }

    Rig yaml(String routes) throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("routes.yaml", routes));
        return this;
    }

    Rig steps(int messages, Step each) {
        messagesPerStep = messages;
        step = each;
        return this;
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.add(resource);
        return resource;
    }

    ProducerTemplate template() {
        return template;
    }

    int messagesPerStep() {
        return messagesPerStep;
    }

    void step(int thread, long round) throws Exception {
        step.run(thread, round);
        in.add(messagesPerStep);
    }

    void cameOut(int messages) {
        out.add(messages);
    }

    /** Waits for what a contender does on other threads, and fails unless every message came out once. */
    void settle() {
        long giveUpAt = System.nanoTime() + PATIENCE.toNanos();
        while (out.sum() < in.sum() && System.nanoTime() < giveUpAt) {
            LockSupport.parkNanos(100_000);
        }
        if (out.sum() != in.sum()) {
            throw new IllegalStateException(in.sum() + " messages went in and " + out.sum() + " came out");
        }
    }

    /**
     * Sends until the compiler has come to rest, which shows as the other threads taking little CPU. A fixed time would be
     * too short for a contender with much code, or on a busy machine. One that works on other threads gets the full time.
     */
    void warmUp() throws Exception {
        OperatingSystemMXBean process = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long start = System.nanoTime();
        long own;
        long all;
        do {
            own = -threads.getCurrentThreadCpuTime();
            all = -process.getProcessCpuTime();
            sendForASpell();
            own += threads.getCurrentThreadCpuTime();
            all += process.getProcessCpuTime();
        } while (all - own > own / 5 && System.nanoTime() - start < LONGEST_WARM_UP.toNanos());
    }

    /** The best of three spells, of which the first also warms up. */
    double nanosPerMessage() throws Exception {
        double best = Double.MAX_VALUE;
        for (int spell = 0; spell < 3; spell++) {
            long start = System.nanoTime();
            long messages = sendForASpell();
            best = Math.min(best, (double) (System.nanoTime() - start) / messages);
        }
        return best;
    }

    /** Returns how many messages went through. */
    private long sendForASpell() throws Exception {
        long start = System.nanoTime();
        long messages = 0;
        do {
            step(0, timedRounds++);
            messages += messagesPerStep;
        } while (System.nanoTime() - start < SPELL.toNanos());
        settle();
        return messages;
    }

    @Override
    public void close() throws Exception {
        context.stop();
        for (AutoCloseable resource : resources) {
            resource.close();
        }
    }
}
