package io.github.camelcollect.internal.collector;

import io.github.camelcollect.internal.engine.ClosedSet;
import io.github.camelcollect.internal.engine.Entry;
import io.github.camelcollect.internal.engine.Hold;
import io.github.camelcollect.internal.engine.MemoryBudget;
import io.github.camelcollect.internal.engine.Mode;
import io.github.camelcollect.internal.engine.Receipt;
import io.github.camelcollect.internal.engine.SetKey;
import io.github.camelcollect.internal.engine.TextKey;
import io.github.camelcollect.internal.options.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** One closed set on its way to the collector's route. */
final class Delivery extends Job {

    private static final long ENTRY_BYTES = 48;

    private final SetSender sender;
    final Settings settings;
    /** A stored set has no entries until its turn has come. */
    ClosedSet set;
    /** Null unless the set is stored. */
    final @Nullable Receipt receipt;
    /** How long the set was open; null if nobody listens. */
    final @Nullable Duration openFor;

    private @Nullable DefaultConsumer route;
    private @Nullable Exception failure;

    /** With {@code bisect}, the batch that this is a part of; null for a whole set. */
    private @Nullable Delivery whole;

    /** The parts that this was tried again in, after it failed. */
    private List<Delivery> halves = List.of();

    /** Of a stored set, the messages that failed in it or in its halves, and why the last did. */
    private final List<Entry> failed = new ArrayList<>(0);

    private @Nullable String whyFailed;
    private boolean mayPassLater;

    /** Counts what the holds of the messages do not: a set restored from the database, or the entries of one that overlaps. */
    private @Nullable Hold ownBytes;

    private boolean ended;

    Delivery(
            SetSender sender, Settings settings, ClosedSet set, @Nullable Receipt receipt, @Nullable Duration openFor) {
        this.sender = sender;
        this.settings = settings;
        this.set = set;
        this.receipt = receipt;
        this.openFor = openFor;
    }

    boolean isStored() {
        return receipt != null;
    }

    boolean isHalf() {
        return whole != null;
    }

    /** Whether another set may be sent with the very same values: one that overlaps it, or a half of it. */
    boolean sharesValues() {
        return (settings.overlaps() && receipt == null)
                || (settings.bisects() && set.entries().size() > 1);
    }

    /** The same each time that a stored set, or that part of it, is delivered. */
    String storedId() {
        String id = Objects.requireNonNull(receipt).id();
        return whole == null
                ? id
                : id + "/" + set.entries().get(0).index() + "-"
                        + set.entries().get(set.entries().size() - 1).index();
    }

    SetKey key() {
        return set.key();
    }

    @Nullable
    ExecutorService executor() {
        return settings.executor();
    }

    /** A run or a split has only one set, so there is nothing to keep in order. */
    boolean isOrdered() {
        return settings.executor() == null && set.key() instanceof TextKey;
    }

    /** Sets the route to go through; null if it will never run again. */
    void route(@Nullable DefaultConsumer consumer) {
        route = consumer;
    }

    /** Notes why the set did not get through the route. */
    void fail(Exception why) {
        failure = why;
    }

    /** Has a stored set delivered again if that may help, and else parked. */
    void noteFailure(String why, boolean mayPass) {
        Delivery stored = whole == null ? this : whole;
        stored.failed.addAll(set.entries());
        stored.whyFailed = why;
        stored.mayPassLater = mayPass;
    }

    void countOwnBytes(MemoryBudget.Account account) {
        if (receipt != null || settings.overlaps()) {
            ownBytes = new Hold(null);
            ownBytes.weigh(receipt == null ? ENTRY_BYTES * set.entries().size() : receipt.heapBytes());
            ownBytes.chargeTo(account);
        }
    }

    /** Takes the first half of the batch through the route, and then the second. */
    void bisect(Runnable done) {
        List<Entry> sorted = settings.result().writer().ordering().apply(set.entries());
        int middle = sorted.size() / 2;
        halves = List.of(part(sorted.subList(0, middle)), part(sorted.subList(middle, sorted.size())));
        sender.deliver(halves.get(0), route, () -> sender.deliver(halves.get(1), route, done));
    }

    private Delivery part(List<Entry> sorted) {
        List<Entry> asTheyCame =
                sorted.stream().sorted(Comparator.comparingInt(Entry::index)).toList();
        Delivery part = new Delivery(sender, settings, set.part(asTheyCame), receipt, null);
        part.whole = whole == null ? this : whole;
        part.route = route;
        return part;
    }

    @Override
    void run(Runnable done) {
        if (receipt == null || (route != null && open(receipt))) {
            sender.deliver(this, route, () -> {
                end();
                done.run();
            });
        } else {
            receipt.giveBack();
            release();
            done.run();
        }
    }

    private boolean open(Receipt stored) {
        ClosedSet restored = stored.open();
        if (restored != null) {
            set = restored;
            Objects.requireNonNull(ownBytes).weigh(stored.heapBytes());
        }
        return restored != null;
    }

    void lost(Throwable cause) {
        sender.lost(this, cause);
        end();
    }

    /** Every set that was tried passes here, whatever became of it. */
    private void end() {
        if (ended) {
            return;
        }
        ended = true;

        release();
        if (receipt == null) {
            return;
        }
        if (!failed.isEmpty() && failed.size() < set.entries().size()) {
            failed.sort(Comparator.comparingInt(Entry::index));
            receipt.keepOnly(set, failed);
        }
        if (whyFailed != null) {
            receipt.noteFailure(whyFailed, mayPassLater);
        }
        receipt.finish();
    }

    private void release() {
        if (settings.mode() == Mode.LATEST) {
            // A value may stay for ever, and its source cannot wait for that.
            set.forEachHold(Hold::acknowledge);
        }
        set.release();
        if (ownBytes != null) {
            ownBytes.release();
        }
    }

    void tellAwaitingSenders() {
        if (halves.isEmpty()) {
            set.entries().forEach(entry -> Discards.tell(entry, failure));
        }
        halves.forEach(Delivery::tellAwaitingSenders);
    }
}
