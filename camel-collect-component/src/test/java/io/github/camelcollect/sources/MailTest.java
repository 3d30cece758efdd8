package io.github.camelcollect.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.icegreen.greenmail.junit5.GreenMailExtension;
import com.icegreen.greenmail.util.GreenMailUtil;
import com.icegreen.greenmail.util.ServerSetup;
import com.icegreen.greenmail.util.ServerSetupTest;
import io.github.camelcollect.Routes;
import io.github.camelcollect.Sink;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.TestNodes;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Exchange;
import org.apache.camel.attachment.AttachmentMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mail consumer marks a mail as seen when its exchange ends, and cannot be held. GreenMail runs inside this JVM. */
class MailTest {
    private static final String ADDRESS = "orders@localhost";

    @RegisterExtension
    final GreenMailExtension server = new GreenMailExtension(ServerSetup.dynamicPort(ServerSetupTest.SMTP_IMAP));

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    private final AtomicBoolean failed = new AtomicBoolean();

    @BeforeEach
    void addTheMailbox() {
        server.setUser(ADDRESS, "orders", "letmein");
    }

    @Test
    void aBatchInMemoryIsRefused() {
        Routes node = nodes.create(null);

        assertThatThrownBy(() -> node.start(r -> {
                    r.from(inbox()).to("collect:x");
                    r.from("collect:x?mode=count&count=2").process(node.out);
                }))
                .rootCause()
                .hasMessageContainingAll("acknowledges each message", "dataSource", "acknowledge=atSend")
                .hasMessageNotContaining("letmein");
    }

    @Test
    void aMailWhoseAwaitedSetFailsComesAgain() throws Exception {
        Routes node = nodes.create(null);
        mail("first");

        node.start(r -> {
            r.from(inbox()).to("collect:x?await=true");
            r.from("collect:x?mode=time&window=50ms").process(this::failFirst).process(node.out);
        });

        assertThat(node.out.nextBody()).isEqualTo(List.of("first"));
    }

    @Test
    void aMailIsDeletedOnlyOnceItIsStoredAndThenOutlastsARestart() throws Exception {
        String database = Db.H2.create();
        mail("first");
        Routes first = startStored(database);
        awaitEmptyInbox();
        first.close();

        mail("second");

        assertThat(startStored(database).out.nextBody()).isEqualTo(List.of("first", "second"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"acknowledge=atSend", "dataSource=#db"})
    void anAttachmentCanBeReadAfterItsMailIsGone(String option) throws Exception {
        mailWithAttachment();
        Routes node = nodes.create(null).withDatabase();
        node.start(r -> {
            r.from(inbox()).setBody(r.header("Subject")).to("collect:x");
            r.from("collect:x?mode=count&count=2&" + option).process(node.out);
        });
        awaitEmptyInbox();

        mail("second");

        AttachmentMessage set = node.out.next().getMessage(AttachmentMessage.class);
        assertThat(set.getAttachment("order.csv").getInputStream()).hasContent("id,total");
    }

    @Test
    void aMailWhoseBodyCannotBeStoredStaysInTheInbox() throws Exception {
        mailWithAttachment();
        Routes node = nodes.create(Db.H2.create());

        node.start(r -> {
            r.from(inbox())
                    .onException(Exception.class)
                    .process(node.errors)
                    .end()
                    .to("collect:x");
            r.from("collect:x?mode=count&count=1").process(node.out);
        });

        for (int poll = 0; poll < 2; poll++) {
            assertThat(Sink.caughtBy(node.errors.next())).hasMessageContainingAll("MimeMultipart", "convert the value");
        }
        assertThat(server.getReceivedMessages()).hasSize(1);
    }

    private Routes startStored(String database) throws Exception {
        Routes node = nodes.create(database);
        return node.start(r -> {
            r.from(inbox()).process(this::failFirst).to("collect:x");
            r.from("collect:x?mode=count&count=2&dataSource=#db").process(node.out);
        });
    }

    private String inbox() {
        return "imap://127.0.0.1:" + server.getImap().getPort()
                + "?username=orders&password=letmein&delete=true&initialDelay=0&delay=20";
    }

    private void mail(String text) {
        GreenMailUtil.sendTextEmail(
                ADDRESS, "shop@localhost", "order", text, server.getSmtp().getServerSetup());
    }

    private void mailWithAttachment() {
        GreenMailUtil.sendAttachmentEmail(
                ADDRESS,
                "shop@localhost",
                "order",
                "first",
                "id,total".getBytes(UTF_8),
                "text/csv",
                "order.csv",
                "",
                server.getSmtp().getServerSetup());
    }

    private void awaitEmptyInbox() {
        await().until(() -> server.getReceivedMessages().length == 0);
    }

    private void failFirst(Exchange unused) {
        if (!failed.getAndSet(true)) {
            throw new IllegalStateException("the database is down");
        }
    }
}
