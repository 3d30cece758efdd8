package io.github.camelcollect.internal.combine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.internal.data.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes that set lists against each other, when a wire gives none. */
class AbsentListTest {
    private static final String ROWS = "{\"rows\":[{\"id\":1}]}";

    @RegisterExtension
    final Routes routes = new Routes();

    private void send(String options, String a, String b) throws Exception {
        routes.start(r -> {
            r.onException(Exception.class).handled(true).process(routes.errors);
            r.from("direct:in").multicast().to("direct:a", "direct:b");
            for (String wire : new String[] {"a", "b"}) {
                r.from("direct:" + wire)
                        .routeId(wire)
                        .filter(r.header(wire).isNotEqualTo("skip"))
                        .setBody(r.header(wire))
                        .to("collect:x");
            }
            r.from("collect:x?requireAll=false&source=body.rows&target=body&" + options)
                    .process(routes.out);
        });
        routes.send(
                "direct:in",
                "",
                "a",
                a.replace("rows", ROWS),
                "b",
                b.replace("rows", ROWS).replace("none", "{\"rows\":[]}"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            keyMatch&matchOn=id&join=anti,  {},   rows, 0
            keyMatch&matchOn=id&join=anti,  skip, rows, 0
            keyMatch&matchOn=id&join=anti,  rows, {},   1
            keyMatch&matchOn=id&join=left,  {},   rows, 0
            keyMatch&matchOn=id&join=left,  skip, rows, 0
            keyMatch&matchOn=id&join=left,  rows, skip, 1
            keyMatch&matchOn=id&join=inner, rows, none, 0
            keyMatch&matchOn=id&join=inner, skip, rows, 1
            keyMatch&matchOn=id,            {},   rows, 1
            zip&zipLength=shortest,         rows, none, 0
            zip&zipLength=equal,            rows, skip, 1
            """)
    void aWireThatIsOmittedIsLeftOutButTheFirstStaysFirst(String shape, String a, String b, int rows) throws Exception {
        send("combine=" + shape, a, b);

        assertThat(Json.write(routes.out.nextBody())).isEqualTo(rows == 0 ? "[]" : "[{\"id\":1}]");
    }

    @ParameterizedTest
    @CsvSource({"inner,rows,skip,1", "inner,rows,none,0", "left,skip,rows,0", "anti,skip,rows,0"})
    void theSameHoldsForListsThatAreNamed(String join, String a, String b, int rows) throws Exception {
        send("combine=keyMatch&matchOn=id&match[0].lists=a,b&match[0].target=all&join=" + join, a, b);

        assertThat(Json.write(routes.out.nextBody())).isEqualTo(rows == 0 ? "{\"all\":[]}" : "{\"all\":[{\"id\":1}]}");
    }

    @Test
    void anEmptyListIsNotAsLongAsTheOthers() throws Exception {
        send("combine=zip&zipLength=equal", "rows", "none");

        assertThat(Sink.caughtBy(routes.errors.next())).hasMessageContaining("wire 'b' (index 1) has 0");
    }
}
