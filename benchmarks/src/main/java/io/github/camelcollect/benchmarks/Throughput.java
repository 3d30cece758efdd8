package io.github.camelcollect.benchmarks;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** The one JMH benchmark: steps of some work by some contender. An iteration fails unless every message came out. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Throughput {
    @Param
    public Work work;

    @Param
    public Contender contender;

    private Rig rig;

    /** JMH reports the public field as a rate. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Sender {
        public long messages;
        private long round;
    }

    @Setup
    public void start() throws Exception {
        rig = work.rig(contender);
        // With a database the other threads never rest, so that work has only JMH's longer warm-up.
        if (!work.isStored()) {
            rig.warmUp();
        }
    }

    @Benchmark
    public void step(Sender sender, ThreadParams thread) throws Exception {
        rig.step(thread.getThreadIndex(), sender.round++);
        sender.messages += rig.messagesPerStep();
    }

    @TearDown(Level.Iteration)
    public void check() {
        rig.settle();
    }

    @TearDown
    public void stop() throws Exception {
        rig.close();
    }
}
