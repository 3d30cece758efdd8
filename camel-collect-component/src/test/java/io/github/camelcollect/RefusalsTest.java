package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.support.service.ServiceSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private String refusalOf(LambdaRouteBuilder builder) {
        Throwable refusal = catchThrowable(() -> routes.start(builder));
        assertThat(refusal).as("a refusal").isNotNull();
        return refusal.getMessage();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            completionSize=3                      | mode=count&count
            completion-timeout=3                  | use timeout
            timout=5s                             | There is no option timout. The nearest names are: timeout
            cuont=5                               | The nearest names are: count
            windowSize=5s                         | The nearest names are: window
            zzz=1                                 | There is no option zzz. The options are listed in
            mode=counts                           | Use one of slots, auto, count
            mode=count                            | needs the option count
            mode=count&count=0                    | whole number from 1
            mode=count&count=many                 | count=many is not valid
            mode=time                             | needs the option window
            mode=propertyChange                   | needs the option changeOn
            mode=slots&count=3                    | count is not used by mode=slots
            mode=count&count=3&onTimeout=partial  | Set timeout, or remove onTimeout
            joiner=,                              | joiner is not used by mode=slots with combine=array
            timeout=5x                            | Use a duration
            timeout=-1                            | Use a duration
            timeout=1s&timeout=2s                 | Give it once
            requireAll=maybe                      | true or false
            correlate=orderId                     | It is a constant
            correlate=${header.id                 | correlate=${header.id is not valid
            correlate=${nonsense}                 | does not parse
            correlate=#nobody                     | Name a bean
            mode=count&count=2&correlate=run      | Only mode=slots
            source=payload                        | Use a path
            source=body.a[x]                      | source=body.a[x] is not valid
            target=message                        | Name the place
            target=variable.collect               | describes the set
            countTarget=body                      | a place of its own
            target=body.a.b&countTarget=body.a    | a place of its own
            target=header.n&countTarget=header.N  | a place of its own
            wires=a,a                             | Name each wire once
            optional=true                         | move it from the from to a to
            reduce=$A +&initial=0                 | reduce
            executorService=#nobody               | executorService=#nobody is not valid
            mode=auto&correlate=header.id         | needs the option partIndex
            discardUri=nonsense:x                 | discardUri=nonsense:x is not valid
            """)
    void aBadOptionIsNamedWithItsRouteAndItsFix(String options, String advice) {
        assertThat(refusalOf(r -> {
                    r.from("direct:a").to("collect:x?wire=a");
                    r.from("collect:x?" + options).routeId("joiner").to("log:x");
                }))
                .contains("joiner", advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeout=1s           | timeout=2s                     | the from has timeout=2s
            combine=merged       | timeout=2s                     | the from has no combine
            wire=b               | wires=a                        | not in wires=a
            optional=true        | mode=manual                    | only by mode=slots
            matchOn=id           | timeout=1s                     | only by combine=keyMatch
            wire=a               | combine=keyMatch               | needs the option matchOn
            await=true           | timeout=1s                     | needs a batch mode or a key
            await=true           | mode=count&count=2             | could wait for ever
            action=flush         | mode=manual                    | Use one of complete
            correlate=header.id  | correlate=none                 | Remove one of the two
            """)
    void aSendThatDoesNotFitItsCollectorIsRefused(String send, String from, String advice) {
        assertThat(refusalOf(r -> {
                    r.from("direct:a").routeId("sender").to("collect:x?" + send);
                    r.from("collect:x?" + from).to("log:x");
                }))
                .contains("sender", advice);
    }

    @Test
    void aBrokenExpressionIsShownWithItsOwnFaultOnly() {
        assertThat(refusalOf(r ->
                        r.from("collect:x?mode=manual&reduce=$A +&initial=0").to("log:x")))
                .contains("reduce=$A + is not valid")
                .endsWith("(S0207 at character 4).");
    }

    @Test
    void oneUriMayServeBothEnds() throws Exception {
        String uri = "collect:x?mode=count&count=2&correlate=header.id&combine=string";
        routes.start(r -> {
            r.from("direct:a").to(uri);
            r.from(uri).process(routes.out);
        });

        routes.send("direct:a", "a", "id", 1);
        routes.send(uri, "b", "id", 1);

        assertThat(routes.out.nextBody()).isEqualTo("ab");
    }

    @Test
    void defaultsApplyOnlyWhereTheyAreUsed() throws Exception {
        CollectConfiguration defaults = routes.component().getConfiguration();
        defaults.setCount("2");
        defaults.setOnTimeout("partial");
        defaults.setJoiner("+");
        routes.start(r -> {
            r.from("direct:a").to("collect:x").to("collect:batch");
            r.from("collect:x").to("log:x");
            r.from("collect:batch?mode=count&combine=string").process(routes.out);
        });

        routes.send("direct:a", 1);
        routes.send("direct:a", 2);

        assertThat(routes.out.nextBody()).isEqualTo("1+2");
    }

    @Test
    void twoConsumers() {
        assertThat(refusalOf(r -> {
                    r.from("collect:x?mode=manual").routeId("one").to("log:x");
                    r.from("collect:x?mode=count&count=2").routeId("two").to("log:x");
                }))
                .contains("'one'", "'two'", "one consumer");
    }

    @Test
    void aKeyOnOnlySomeWires() {
        assertThat(refusalOf(r -> {
                    r.from("direct:a").to("collect:x?correlate=header.id");
                    r.from("direct:b").routeId("b").to("collect:x");
                    r.from("collect:x").to("log:x");
                }))
                .contains("'b'", "on every send");
    }

    @Test
    void aSplitIntoALoneWire() {
        assertThat(refusalOf(r -> {
                    r.from("direct:start").routeId("splitter").split(r.body()).to("direct:a");
                    r.from("direct:a").to("collect:x");
                    r.from("collect:x").to("log:x");
                }))
                .contains("splitter", "mode=auto");
    }

    @Test
    void aLoopIntoSomeWires() {
        assertThat(refusalOf(r -> {
                    r.from("direct:start").to("collect:x").loop(2).to("collect:x");
                    r.from("collect:x").to("log:x");
                }))
                .contains("only some of its wires", "mode=auto");
    }

    @Test
    void requiredWiresInDifferentArmsOfAChoice() {
        assertThat(refusalOf(r -> {
                    r.from("direct:start")
                            .choice()
                            .when(r.body().isNull())
                            .to("collect:x?wire=a")
                            .otherwise()
                            .to("collect:x?wire=b");
                    r.from("collect:x").to("log:x");
                }))
                .contains("[a, b]", "requireAll=false", "correlate");
    }

    @Test
    void oneWireInTwoArmsOfAMulticast() {
        assertThat(refusalOf(r -> {
                    r.from("direct:start").multicast().to("direct:a", "direct:b");
                    r.from("direct:a").to("direct:both");
                    r.from("direct:b").to("direct:both");
                    r.from("direct:both").routeId("both").to("collect:x");
                    r.from("collect:x").to("log:x");
                }))
                .contains("Two arms", "'both'");
    }

    @Test
    void oneTriggerThroughABroker() {
        assertThat(refusalOf(r -> {
                    r.from("direct:start").routeId("start").multicast().to("stub:jms:a", "stub:jms:b");
                    r.from("stub:jms:a").to("collect:x");
                    r.from("stub:jms:b").to("collect:x");
                    r.from("collect:x").to("log:x");
                }))
                .contains("stub:jms:a", "stub:jms:b", "broker", "key", "correlate=none");
    }

    @Test
    void aCollectorWithNoWiresOrNoConsumerFailsEachSend() throws Exception {
        routes.start(r -> {
            r.from("direct:a").to("collect:nobody");
            r.from("collect:x").to("log:x");
        });

        assertThat(routes.trySend("collect:x", 1).getException()).hasMessageContaining("has no wires");
        assertThat(routes.trySend("direct:a", 1).getException())
                .hasMessageContainingAll("collect:nobody", "no route consumes it");
    }

    @Test
    void aSendBeforeCamelKnowsItsRoutesSaysSo() throws Exception {
        routes.context.addService(new ServiceSupport() {
            @Override
            protected void doStart() throws Exception {
                Exchange early = new DefaultExchange(routes.context);
                routes.context.getEndpoint("collect:x").createProducer().process(early);
                routes.errors.process(early);
            }
        });

        routes.context.start();

        assertThat(routes.errors.next().getException()).hasMessageContaining("Send once Camel has started");
    }
}
