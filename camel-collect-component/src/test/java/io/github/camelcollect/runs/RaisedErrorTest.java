package io.github.camelcollect.runs;

import static io.github.camelcollect.runs.Failing.assertNothingMore;
import static io.github.camelcollect.runs.Failing.branches;
import static io.github.camelcollect.runs.Failing.nextDiscard;
import static io.github.camelcollect.runs.Failing.quiet;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.BranchFailedException;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.model.RouteDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An error that a collector raises reaches its route's error handler with the whole set, past all the route's steps. */
class RaisedErrorTest {
    @RegisterExtension
    final Routes routes = new Routes();

    static Stream<Object[]> handlersAndFirstSteps() {
        return Stream.of(
                        "handled",
                        "not handled",
                        "handled by a route",
                        "not handled by a route",
                        "continued",
                        "retrying",
                        "dead letter",
                        "retrying dead letter",
                        "default",
                        "none")
                .flatMap(handler -> Stream.of("process", "doTry", "multicast", "transacted")
                        .map(first -> new Object[] {handler, first}));
    }

    @ParameterizedTest
    @MethodSource("handlersAndFirstSteps")
    void theHandlerGetsTheSetOnceAndNoStepRuns(String handler, String first) throws Exception {
        Failing.addTransactions(routes);
        RouteBuilder.addRoutes(routes.context, r -> {
            r.errorHandler(quiet(r));
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            r.from("direct:errors").setHeader("seen", r.constant(true)).process(routes.errors);
            r.from("direct:discards").process(routes.discards);
        });
        Sink further = new Sink();
        routes.start(r -> {
            addHandler(r, handler);
            RouteDefinition route = r.from("collect:x?discardUri=direct:discards");
            switch (first) {
                case "process" -> route.process(routes.out).to("collect:y");
                case "doTry" ->
                    route.doTry()
                            .process(routes.out)
                            .doCatch(Exception.class)
                            .process(routes.out)
                            .doFinally()
                            .process(routes.out)
                            .end()
                            .to("collect:y");
                case "multicast" -> route.multicast().process(routes.out).to("collect:y");
                default -> route.transacted().process(routes.out).to("collect:y");
            }
            r.from("collect:y?onFail=collect").process(further);
        });

        Exchange sent = routes.trySend("direct:start", "", "a", "throw");

        assertThat(sent.getException()).hasMessage("a is down");
        if (!handler.equals("default") && !handler.equals("none")) {
            assertHoldsTheSet(routes.errors.next());
        }
        if (handler.startsWith("not handled") || handler.equals("default") || handler.equals("none")) {
            assertHoldsTheSet(routes.discards.next());
        }
        assertThat(further.nextSet().getResults().get(0).getErrorInfo())
                .containsEntry("exception", BranchFailedException.class.getName());
        assertNothingMore(routes);
    }

    private static void assertHoldsTheSet(Exchange exchange) {
        assertThat(Sink.caughtBy(exchange)).isInstanceOf(BranchFailedException.class);
        assertThat(Sink.statusesOf(exchange)).containsExactly("failed", "ok");
        assertThat(exchange.getMessage().getBody())
                .isEqualTo(List.of(Map.of("success", false, "error", "a is down"), "b"));
    }

    private void addHandler(RouteBuilder r, String handler) {
        switch (handler) {
            case "handled", "not handled" ->
                r.onException(BranchFailedException.class)
                        .handled(handler.equals("handled"))
                        .process(routes.errors);
            case "handled by a route", "not handled by a route" ->
                r.onException(CollectException.class)
                        .handled(handler.startsWith("handled"))
                        .to("direct:errors");
            case "continued" ->
                r.onException(CollectException.class).continued(true).process(routes.errors);
            case "retrying" ->
                r.onException(Exception.class)
                        .maximumRedeliveries(-1)
                        .handled(true)
                        .process(routes.errors);
            case "dead letter" -> r.errorHandler(r.deadLetterChannel("direct:errors"));
            case "retrying dead letter" ->
                r.errorHandler(r.deadLetterChannel("direct:errors").maximumRedeliveries(3));
            case "none" -> r.errorHandler(r.noErrorHandler());
            default -> {}
        }
    }

    @Test
    void aDeadLetterChannelThatIsTheCollectorItselfDoesNotLoop() throws Exception {
        routes.start(r -> {
            r.errorHandler(r.deadLetterChannel("collect:x"));
            r.from("direct:start").multicast().to("direct:a", "direct:b");
            branches(r, "direct:a", "direct:b");
            r.from("collect:x?discardUri=direct:discards").process(routes.out);
            r.from("direct:discards").process(routes.discards);
        });

        routes.send("direct:start", "visit", "a", "throw");

        assertThat(nextDiscard(routes)).containsExactly("late", List.of("visit", "b"));
        assertNothingMore(routes);
    }
}
