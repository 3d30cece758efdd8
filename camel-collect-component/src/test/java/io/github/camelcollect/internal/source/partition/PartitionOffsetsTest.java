package io.github.camelcollect.internal.source.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.holding.ReplayLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionOffsetsTest {
    private final Exception down = new IllegalStateException("down");

    private final PartitionOffsets offsets = startingAt(5);

    @Test
    void theFirstRecordThatIsHeldIsTheOffsetToCommit() {
        assertThat(offsets.safe()).isEqualTo(5);
        route(5, 6, 7);

        finish(5, 7);
        assertThat(offsets.safe()).isEqualTo(6);
        assertThat(offsets.wanted()).isEqualTo(8);

        finish(6);
        assertThat(offsets.safe()).isEqualTo(8);
    }

    @Test
    void noRecordIsStoredAheadOfOneThatCouldNotBe() {
        RuntimeException failed = new IllegalStateException("the commit failed");
        route(5, 6, 7);

        offsets.rollBackFrom(7, failed);
        offsets.rollBackFrom(6, failed);
        assertThat(offsets.rollbackAheadOf(5)).isNull();
        assertThat(offsets.rollbackAheadOf(8)).isSameAs(failed);
        assertThat(offsets.wanted()).isEqualTo(6);

        offsets.movedTo(6);
        route(6);
        assertThat(offsets.rollbackAheadOf(7)).isNull();
    }

    @Test
    void gapsInTheLogHoldNothingBack() {
        route(7, 20);

        finish(7);
        assertThat(offsets.safe()).isEqualTo(20);
        finish(20);
        assertThat(offsets.safe()).isEqualTo(21);
    }

    @Test
    void onlyWhatFailedIsLetThroughAgain() {
        route(5, 6, 7, 8);
        finish(6);
        offsets.finish(8, down);
        offsets.finish(5, down);
        assertThat(offsets.wanted()).isEqualTo(5);

        offsets.movedTo(5);

        assertThat(poll(5, 6, 7, 8, 9)).containsExactly(5L, 8L, 9L);
        assertThat(offsets.safe()).isEqualTo(5);
        assertThat(offsets.wanted()).isEqualTo(10);
    }

    @Test
    void aFailureIsToldOnce() {
        route(5);
        offsets.finish(5, down);

        assertThat(offsets.takeFailure()).isSameAs(down);
        assertThat(offsets.takeFailure()).isNull();
    }

    @Test
    void whatCamelDroppedIsReadAgainAndEntersOnce() {
        route(5);
        poll(6);

        offsets.dropUnrouted();
        assertThat(offsets.wanted()).isEqualTo(6);
        assertThat(offsets.enter(6)).isFalse();

        offsets.movedTo(6);
        assertThat(poll(6)).containsExactly(6L);
        assertThat(List.of(offsets.enter(6), offsets.enter(6))).containsExactly(true, false);
    }

    @Test
    void aFailedRecordThatTheBrokerNoLongerHasIsGivenUpButAHeldOneIsNot() {
        route(5, 6, 7);
        offsets.finish(5, down);
        offsets.movedTo(5);

        assertThat(poll(7)).isEmpty();

        assertThat(offsets.safe()).isEqualTo(6);
        assertThat(offsets.wanted()).isEqualTo(8);
    }

    @Test
    void afterARebalanceTheKnownRecordsAreSkipped() {
        route(5, 6, 7);

        offsets.assignedAt(5);
        assertThat(offsets.wanted()).isEqualTo(8);

        assertThat(poll(5)).isEmpty();
        assertThat(offsets.wanted()).isEqualTo(8);
        assertThat(offsets.safe()).isEqualTo(5);
    }

    @Test
    void whatAnotherConsumerHasCommittedIsNotWantedThoughItFailsHere() {
        route(5, 6);
        offsets.finish(5, down);
        offsets.takeFailure();

        offsets.assignedAt(9);
        offsets.finish(6, down);

        assertThat(List.of(offsets.safe(), offsets.wanted(), offsets.position()))
                .containsOnly(9L);
        assertThat(offsets.takeFailure()).isNull();
    }

    @Test
    void goingBackOverACommitIsAReplayWhateverOrderTheAnswersCameIn() {
        assertThat(List.of(offsets.isReplay(4), offsets.isReplay(5))).containsExactly(true, false);

        offsets.committed(8);
        offsets.committed(6);

        assertThat(List.of(offsets.isReplay(7), offsets.isReplay(8))).containsExactly(true, false);
    }

    @Test
    void aKnownOffsetWithANewerTimeIsOfAnotherLog() {
        offsets.polled(record(5, 200));
        offsets.polled(record(6, 100));

        assertThat(offsets.isOfAnotherLog(record(5, 200))).isFalse();
        assertThat(offsets.isOfAnotherLog(record(5, 201))).isTrue();
        assertThat(offsets.isOfAnotherLog(record(7, 201))).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void itAgreesWithAModelAndNoRecordIsLostOrDoneTwice(int seed) {
        Random random = new Random(seed);
        for (int history = 0; history < 100; history++) {
            Partition partition = new Partition(random);
            for (int step = 0; step < 200; step++) {
                partition.takeAnyStep();
                partition.compare();
            }
            partition.readToTheEnd();
        }
    }

    private static PartitionOffsets startingAt(long offset) {
        PartitionOffsets offsets = new PartitionOffsets("token", new ReplayLog("log"));
        offsets.assignedAt(offset);
        offsets.committed(offset);
        return offsets;
    }

    private static ConsumerRecord<Object, Object> record(long offset, long time) {
        return new ConsumerRecord<>(
                "topic",
                0,
                offset,
                time,
                TimestampType.CREATE_TIME,
                0,
                0,
                null,
                null,
                new RecordHeaders(),
                Optional.empty());
    }

    private List<Long> poll(long... records) {
        return LongStream.of(records)
                .filter(offset -> offsets.polled(record(offset, 0)))
                .boxed()
                .toList();
    }

    private void route(long... records) {
        assertThat(poll(records)).hasSameSizeAs(records).allMatch(offsets::enter);
    }

    private void finish(long... records) {
        LongStream.of(records).forEach(offset -> offsets.finish(offset, null));
    }

    private enum State {
        POLLED,
        IN_ROUTE,
        FAILED,
        DONE,
        /** Another consumer has committed it, or the broker deleted it after it failed. */
        GIVEN_UP
    }

    /** A broker's log and its consumer. The model keeps the state of every record that has ever been read. */
    private static final class Partition {
        private final Random random;
        private final PartitionOffsets actual = startingAt(0);
        private final NavigableSet<Long> log = new TreeSet<>();
        private final NavigableMap<Long, State> states = new TreeMap<>();
        /** The records that sets hold, which go on to finish even after a rebalance. */
        private final List<Long> held = new ArrayList<>();

        private long logEnd;
        private long position;
        private long committed;

        Partition(Random random) {
            this.random = random;
        }

        void takeAnyStep() {
            switch (random.nextInt(16)) {
                case 0, 1 -> append();
                case 2, 3, 4, 5 -> read();
                case 6, 7, 8 -> withAny(in(State.POLLED), this::enter);
                case 9, 10 -> withAny(held, offset -> finish(offset, random.nextInt(3) > 0));
                case 11, 12 -> seek();
                case 13 -> {
                    committed = actual.safe();
                    actual.committed(committed);
                }
                default -> disturb();
            }
        }

        void compare() {
            long end = Math.max(committed, states.isEmpty() ? 0 : states.lastKey() + 1);
            List<Long> unsafe = in(State.POLLED, State.IN_ROUTE, State.FAILED);
            List<Long> failed = in(State.FAILED);
            long wanted = failed.isEmpty() ? end : failed.get(0);

            assertThat(actual.safe()).as("safe of %s", states).isEqualTo(unsafe.isEmpty() ? end : unsafe.get(0));
            assertThat(actual.safe()).isGreaterThanOrEqualTo(committed);
            assertThat(actual.wanted()).as("wanted of %s", states).isEqualTo(wanted);
            assertThat(actual.position()).isEqualTo(position);
        }

        /** Once nothing fails any more, a consumer that reads where it is told to gets everything committed. */
        void readToTheEnd() {
            append();
            for (long round = 0; round <= 2 * logEnd; round++) {
                seek();
                read();
                in(State.POLLED).forEach(this::enter);
                List.copyOf(held).forEach(offset -> finish(offset, true));
            }
            compare();
            assertThat(actual.safe()).isEqualTo(logEnd);
            assertThat(log.tailSet(committed)).allMatch(offset -> states.get(offset) == State.DONE);
        }

        /** Some offsets are left out, as those of a transaction's markers are. */
        private void append() {
            logEnd += random.nextInt(5) == 0 ? 2 : 0;
            log.add(logEnd++);
        }

        private void read() {
            Long offset = log.ceiling(position);
            if (offset == null) {
                return;
            }
            states.subMap(position, offset).replaceAll((gone, state) -> state == State.FAILED ? State.GIVEN_UP : state);
            boolean due = states.getOrDefault(offset, State.FAILED) == State.FAILED;

            assertThat(actual.isReplay(offset) && due).isFalse();
            assertThat(actual.polled(record(offset, offset)))
                    .as("%d of %s", offset, states)
                    .isEqualTo(due);
            if (due) {
                states.put(offset, State.POLLED);
            }
            position = offset + 1;
        }

        private void enter(long offset) {
            assertThat(actual.enter(offset)).isTrue();
            assertThat(actual.enter(offset)).isFalse();
            states.put(offset, State.IN_ROUTE);
            held.add(offset);
        }

        private void finish(long offset, boolean well) {
            actual.finish(offset, well ? null : new IllegalStateException("down"));
            held.remove(Long.valueOf(offset));
            states.replace(offset, State.IN_ROUTE, well ? State.DONE : State.FAILED);
        }

        private void seek() {
            position = actual.wanted();
            actual.movedTo(position);
        }

        private void disturb() {
            switch (random.nextInt(6)) {
                case 0, 1 -> {
                    actual.dropUnrouted();
                    dropUnrouted();
                }
                case 2, 3 -> withAny(List.copyOf(log), log::remove);
                case 4 -> assignAt(committed);
                default -> assignAt(Math.min(logEnd, committed + random.nextInt(5)));
            }
        }

        private void assignAt(long offset) {
            actual.assignedAt(offset);
            dropUnrouted();
            states.headMap(offset).replaceAll((earlier, state) -> State.GIVEN_UP);
            committed = offset;
            position = offset;
        }

        private void dropUnrouted() {
            in(State.POLLED).forEach(offset -> states.put(offset, State.FAILED));
        }

        private List<Long> in(State... wanted) {
            return states.entrySet().stream()
                    .filter(record -> List.of(wanted).contains(record.getValue()))
                    .map(Map.Entry::getKey)
                    .toList();
        }

        private void withAny(List<Long> offsets, LongConsumer action) {
            if (!offsets.isEmpty()) {
                action.accept(offsets.get(random.nextInt(offsets.size())));
            }
        }
    }
}
