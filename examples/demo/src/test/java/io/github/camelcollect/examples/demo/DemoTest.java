package io.github.camelcollect.examples.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class DemoTest {
    private static final String MARK = "\uFEFF";

    @TempDir
    Path input;

    @TempDir
    Path output;

    @Test
    void theSamplesShowAJoinAFailedLookupAndABrokenFile() throws Exception {
        Files.writeString(output.resolve("visit-2.json"), "from an earlier run");

        assertThat(run(Path.of("visits")))
                .containsSubsequence(
                        "visit-1.json joined",
                        "visit-2.json FAILED",
                        "patient: ok",
                        "cover: failed, the insurer of policy S-4410 is not answering",
                        "visit-3.json UNREADABLE",
                        "broken JSON at line 4, column 3",
                        "visit-4.json joined",
                        "2 joined, 2 failed.");
        assertThat(output.toFile().list()).containsExactlyInAnyOrder("visit-1.json", "visit-4.json");
        assertThat(output.resolve("visit-1.json")).content().isEqualToIgnoringWhitespace("""
                {"visit": {"visitId": "V-1", "date": "2026-03-02", "patientId": "P-100", "policyId": "N-7001",
                           "reason": "annual check", "fee": 80.50},
                 "patient": {"born": 1984, "bloodType": "O+", "allergies": "penicillin"},
                 "cover": {"plan": "standard", "percent": 80}}""");
    }

    @Test
    void visitsAsPeopleSaveThemJoinAlikeAndStayWhereTheyAre() throws Exception {
        Path folder = Files.createDirectory(input.resolve("${my} visits & {{more}}"));
        String visit = "\r\n{\r\n\r\n\"patientId\": \"P-200\", \"note\": \"café\"}\r\n\r\n";
        Files.writeString(folder.resolve("marked.json"), MARK + visit, UTF_8);
        Files.writeString(folder.resolve("little.json"), MARK + visit, UTF_16LE);
        Files.writeString(folder.resolve("big.v2.json"), MARK + visit, UTF_16BE);
        Files.writeString(folder.resolve("UPPER ${body}.JSON"), visit, UTF_8);
        String[] names = folder.toFile().list();

        assertThat(run(folder)).contains("4 joined, 0 failed.");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder(names);
        assertThat(names)
                .allSatisfy(
                        name -> assertThat(output.resolve(name)).content(UTF_8).isEqualToIgnoringWhitespace("""
                {"visit": {"patientId": "P-200", "note": "café"},
                 "patient": {"born": 2001, "bloodType": "A-", "allergies": "none"},
                 "cover": {"found": false}}"""));
    }

    @Test
    void eachUnreadableFileIsNamedWithItsCause() throws Exception {
        Files.writeString(input.resolve("a.json"), "");
        Files.writeString(input.resolve("b.json"), "[{}]");
        Files.writeString(input.resolve("c.json"), "{} {}");
        Files.writeString(input.resolve("d.json"), "{\"note\": \"café\"}", ISO_8859_1);
        Files.writeString(input.resolve("e.json"), "{}");

        assertThat(run(input))
                .containsSubsequence(
                        "a.json UNREADABLE",
                        "does not hold a JSON object",
                        "b.json UNREADABLE",
                        "does not hold a JSON object",
                        "c.json UNREADABLE",
                        "more follows the first object",
                        "d.json UNREADABLE",
                        "Invalid UTF-8",
                        "1 joined, 4 failed.");
    }

    @Test
    void theSensorsExampleRunsAlsoWhenSavedOnWindows() throws Exception {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((Logger) LoggerFactory.getLogger("report")).addAppender(log);
        String routes = Files.readString(Path.of("../sensors/routes.yaml"));
        Files.copy(Path.of("../sensors/report.jsonata"), input.resolve("report.jsonata"));

        run(Files.writeString(input.resolve("my.routes.YML"), MARK + routes.replaceAll("\\R", "\r\n"), UTF_16LE));

        assertThat(log.list)
                .extracting(ILoggingEvent::getFormattedMessage)
                .containsExactlyInAnyOrder(
                        "{\"device\":\"boiler\",\"readings\":3,\"meanCelsius\":73.5}",
                        "{\"device\":\"cellar\",\"readings\":2,\"meanCelsius\":12}");
    }

    @Test
    void anInputThatCannotBeUsedIsExplained() throws Exception {
        assertThat(refusalOf(input.resolve("absent"))).contains("There is no folder or file", "absent");
        assertThat(refusalOf(output)).contains("Copy the visits elsewhere");
        assertThat(refusalOf(input)).contains("no readable .json files");
        assertThat(refusalOf(Path.of("pom.xml"))).contains("neither a folder");
        assertThat(refusalOf(Files.writeString(input.resolve("other.yaml"), "a: b")))
                .contains("no routes");
        assertThat(refusalOf(Files.write(
                        input.resolve("wrong.yaml"),
                        List.of("- from: {uri: 'collect:a?mode=count', steps: [to: 'log:a']}"))))
                .contains("collect:a", "mode=count");
    }

    private String refusalOf(Path given) {
        return Demo.explain(catchException(() -> run(given)));
    }

    private String run(Path given) throws Exception {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Demo.run(given, output, "1", new PrintStream(printed, true, UTF_8));
        return printed.toString(UTF_8);
    }
}
