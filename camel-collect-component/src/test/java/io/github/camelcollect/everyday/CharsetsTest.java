package io.github.camelcollect.everyday;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Bytes are read as text in the charset that their message declares. */
class CharsetsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    private Exchange collectTwice(String options, String text) throws Exception {
        routes.start(r -> {
            r.from("direct:in").to("collect:x");
            r.from("collect:x?mode=count&count=2&" + options).process(routes.out);
        });
        byte[] bytes = text.getBytes(ISO_8859_1);
        routes.send("direct:in", bytes, Exchange.CHARSET_NAME, "ISO-8859-1");
        routes.template()
                .sendBodyAndProperty("direct:in", new ByteArrayInputStream(bytes), Exchange.CHARSET_NAME, "latin1");
        return routes.out.next();
    }

    @Test
    void text() throws Exception {
        assertThat(collectTwice("combine=string&joiner=,", "café").getMessage().getBody())
                .isEqualTo("café,café");
    }

    @Test
    void json() throws Exception {
        Exchange set = collectTwice("combine=merged&correlate=body.name", "{\"name\": \"café\"}");

        assertThat(set.getMessage().getBody()).isEqualTo(Map.of("name", "café"));
        assertThat(Sink.setOf(set).getKey()).isEqualTo("café");
    }

    @Test
    void jsonOnRequest() throws Exception {
        assertThat(collectTwice("parseJson=true", "[\"é\"]").getMessage().getBody())
                .isEqualTo(List.of(List.of("é"), List.of("é")));
    }

    @Test
    void bytesStayBytes() throws Exception {
        assertThat(collectTwice("combine=bytes", "é").getMessage().getBody()).isEqualTo("éé".getBytes(ISO_8859_1));
    }

    @Test
    void bytesThatPassThroughKeepTheirCharset() throws Exception {
        assertThat(collectTwice("combine=first", "café").getMessage().getBody(String.class))
                .isEqualTo("café");
    }

    @Test
    void reduceReadsText() throws Exception {
        assertThat(collectTwice("reduce=$A & payload&initial=\"\"", "é")
                        .getMessage()
                        .getBody())
                .isEqualTo("éé");
    }

    @Test
    void reduceReadsTextFilesAndPassesOtherBytesOn() throws Exception {
        routes.start(r -> {
            r.from("collect:sum?mode=count&count=2&reduce=$A + $number($trim(payload))&initial=0")
                    .process(routes.out);
            r.from("collect:last?mode=count&count=1&reduce=payload&initial=0").process(routes.out);
        });
        routes.send("collect:sum", "\uFEFF12\r\n".getBytes(UTF_8));
        routes.send("collect:sum", new ByteArrayInputStream("3".getBytes(UTF_8)));
        routes.send("collect:last", new byte[] {1, 2});

        assertThat(routes.out.nextBody()).isEqualTo(15);
        assertThat(routes.out.nextBody()).isEqualTo(new byte[] {1, 2});
    }

    @Test
    void jsonThatCamelWroteIsUtf8WhateverTheMessageStillDeclares() throws Exception {
        routes.start(r -> {
            r.from("direct:in").marshal().json().to("collect:x");
            r.from("collect:x?mode=count&count=1&combine=concat").process(routes.out);
        });
        routes.send("direct:in", List.of("é"), Exchange.CHARSET_NAME, "ISO-8859-1");

        assertThat(routes.out.nextBody()).isEqualTo(List.of("é"));
    }

    @Test
    void aFileIsReadInItsEndpointsCharset(@TempDir Path folder) throws Exception {
        // Camel transcodes such a file to the JVM's default charset, which before Java 18 may be ASCII.
        assumeTrue(Charset.defaultCharset().equals(UTF_8));
        Files.writeString(folder.resolve("a.txt"), "café", ISO_8859_1);
        routes.start(r -> {
            r.from("file:" + folder + "?charset=ISO-8859-1&initialDelay=0&noop=true")
                    .to("collect:x");
            r.from("collect:x?mode=count&count=1&combine=string").process(routes.out);
        });

        assertThat(routes.out.nextBody()).isEqualTo("café");
    }

    @Test
    void byteOrderMarksAreNoPartOfJoinedText() throws Exception {
        routes.start(r -> r.from("collect:x?mode=count&count=3&combine=string").process(routes.out));
        routes.send("collect:x", "\uFEFFa");
        routes.send("collect:x", "\uFEFFb".getBytes(UTF_8));
        routes.send("collect:x", "\uFEFFc");

        assertThat(routes.out.nextBody()).isEqualTo("abc");
    }
}
