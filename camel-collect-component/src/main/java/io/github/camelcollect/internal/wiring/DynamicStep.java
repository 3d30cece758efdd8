package io.github.camelcollect.internal.wiring;

import java.util.List;
import java.util.Map;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProcessor;
import org.apache.camel.Exchange;

/**
 * Around a step that sends the exchange we know not where. A route that it calls finds the handoff on the exchange. A
 * copy that it puts in a queue gets its door as {@link QueueWatch} sees it go.
 *
 * @param queues by the key of their endpoint, the routes that the step may send to through a queue
 */
record DynamicStep(Step step, Flow flow, Map<String, List<Handoff.Door>> queues, Leads leads) implements Hook.Around {
    @Override
    public boolean process(Exchange exchange, AsyncCallback callback, AsyncProcessor next) {
        Mark mark = Mark.on(exchange);
        Branch branch = Mark.branchOf(mark);
        if (branch == null) {
            return next.process(exchange, callback);
        }
        // A tap sends on another thread, perhaps after this branch has ended, so it takes claims along.
        Branch sender = isTap() ? branch.forkDynamic(reachOfTap(exchange)) : branch;
        boolean failedBefore = Failure.befell(exchange);
        Handoff handoff = new Handoff(sender, List.of(), this, exchange);
        Mark.put(exchange, handoff);
        return next.process(exchange, Hook.before(callback, () -> {
            Mark.put(exchange, mark);
            if (!failedBefore && Failure.befell(exchange)) {
                QueueWatch.takeBack(handoff);
                failed(branch, sender, exchange);
            } else if (branch.run.origin.anyDynamic && !isTap()) {
                branch.run.visit(step);
            }
            handoff.close(exchange, true);
        }));
    }

    /** Whether what it sends are copies that end by themselves, and not the exchange on its own branch. */
    boolean sendsCopies() {
        return step.is(Step.Trait.COPIES);
    }

    boolean isRecipientList() {
        return sendsCopies() && !isTap();
    }

    boolean isTap() {
        return step.is(Step.Trait.PARALLEL);
    }

    /** Where the expression shows where a tap goes, other slots need not wait for it. */
    private Flow reachOfTap(Exchange exchange) {
        Flow named = leads.of(step, exchange);
        return named == null ? flow : flow.only(named.possible()::contains);
    }

    private void failed(Branch branch, Branch sender, Exchange exchange) {
        if (isTap()) {
            branch.absorb(sender);
        } else if (branch.flow.dynamicSteps().size() == 1) {
            Flow named = leads.of(step, exchange);
            if (named != null) {
                // A part that fails has failed wherever it was going. As a skip, it would make its set quietly shorter.
                branch.passBy(flow.possible()
                        .only(slot -> !slot.isRejoined() && !named.possible().contains(slot)));
            }
        }
    }
}
