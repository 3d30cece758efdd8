package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Collect;
import io.github.camelcollect.Routes;
import jakarta.activation.DataHandler;
import jakarta.activation.FileDataSource;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.attachment.AttachmentMessage;
import org.apache.camel.attachment.DefaultAttachment;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AttachmentsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @TempDir
    Path folder;

    /** Attaches a file with the body as its content. The next message overwrites the file. */
    private final Processor attach = exchange -> {
        Path file = Files.writeString(
                folder.resolve("report.txt"), exchange.getMessage().getBody(String.class));
        DefaultAttachment attachment = new DefaultAttachment(new FileDataSource(file.toFile()));
        attachment.addHeader("Content-Description", "a report");
        exchange.getMessage(AttachmentMessage.class).addAttachmentObject("report.txt", attachment);
    };

    private final Processor read = exchange -> {
        Map<String, String> contents = new LinkedHashMap<>();
        for (var attachment :
                exchange.getMessage(AttachmentMessage.class).getAttachments().entrySet()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            attachment.getValue().writeTo(bytes);
            contents.put(attachment.getKey(), bytes.toString(UTF_8));
        }
        exchange.getMessage().setBody(contents);
    };

    @ParameterizedTest
    @ValueSource(strings = {"memory", "spooled", "stored", "aggregate"})
    void allGoOutAndNoneIsLostToItsName(String host) throws Exception {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:attachments;DB_CLOSE_DELAY=5");
        routes.context.getRegistry().bind("db", database);
        var caching = routes.context.getStreamCachingStrategy();
        caching.setSpoolEnabled(host.equals("spooled"));
        caching.setSpoolThreshold(1);
        caching.setSpoolDirectory(folder.resolve("spool").toFile());
        routes.start(r -> {
            r.from("direct:in").process(attach).to(host.equals("aggregate") ? "direct:aggregate" : "collect:x");
            r.from("direct:aggregate")
                    .aggregate(r.constant(1), Collect.array())
                    .completionSize(3)
                    .to("direct:out");
            r.from("collect:x?mode=count&count=3" + (host.equals("stored") ? "&dataSource=#db" : ""))
                    .to("direct:out");
            r.from("direct:out").process(read).process(routes.out);
        });
        List.of("one", "two", "three").forEach(text -> routes.send("direct:in", text));

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getBody()).hasToString("{report.txt=one, report-2.txt=two, report-3.txt=three}");
        var second = out.getMessage(AttachmentMessage.class).getAttachmentObject("report-2.txt");
        assertThat(second.getHeader("content-description")).isEqualTo("a report");
        assertThat(second.getDataHandler().getName()).isEqualTo("report.txt");
        assertThat(out.getProperties()).doesNotContainKey("CamelCollectAttachments");
        if (host.equals("spooled")) {
            await().untilAsserted(() -> assertThat(folder.resolve("spool")).isEmptyDirectory());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct:endpoint", "direct:strategy"})
    void oneThatThePartsInheritGoesOutOnce(String uri) throws Exception {
        routes.start(r -> {
            r.from("direct:in").process(attach).toD("${header.to}");
            r.from("direct:endpoint").split(r.body()).to("direct:part").to("collect:x");
            r.from("direct:strategy")
                    .split(r.body(), Collect.array())
                    .to("direct:part")
                    .end()
                    .to("direct:out");
            r.from("direct:part").process(exchange -> {
                String part = exchange.getMessage().getBody(String.class);
                exchange.getMessage(AttachmentMessage.class).addAttachment("note", new DataHandler(part, "text/plain"));
            });
            r.from("collect:x?mode=auto").to("direct:out");
            r.from("direct:out").process(read).process(routes.out);
        });
        routes.send("direct:in", "a,b", "to", uri);

        Exchange out = routes.out.next();
        assertThat(out.getMessage().getBody()).isEqualTo(Map.of("report.txt", "a,b", "note", "a", "note-2", "b"));
        assertThat(out.getMessage(AttachmentMessage.class).getAttachment("note").getContent())
                .isEqualTo("a");
    }

    @Test
    void aDiscardedMessageKeepsItsOwn() throws Exception {
        routes.start(r -> {
            r.from("direct:in").process(attach).to("collect:x?wire=a");
            r.from("collect:x?correlate=none&wires=a,b&discardUri=direct:discards&onTimeout=partial")
                    .process(routes.out);
            r.from("direct:discards").process(read).process(routes.discards);
        });
        routes.send("direct:in", "old");
        routes.send("direct:in", "new");

        assertThat(routes.discards.nextBody()).isEqualTo(Map.of("report.txt", "old"));
    }
}
