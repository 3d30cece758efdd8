package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every block of routes of README.md and docs/, and follows every link. {@code -Ddocs.page=shapes} picks one
 * page.
 *
 * <p>A Java block is the body of a route builder, and a YAML or XML block is a route file. Comments after it drive it, and
 * also the Java block before a YAML one if that has none:
 *
 * <pre>{@code
 * <!-- send direct:start {"id": 1} topic=a -->   a JSON body, then headers; "fail" if the sender gets an exception
 * <!-- expect log:name [1, 2] -->                the next body there, or * for any
 * <!-- test RecipesTest method -->               in place of those: the test that runs the block
 * }</pre>
 *
 * <p>The bean {@code db} is an empty database. A block after {@code <!-- from path/to/File.java -->} is not run, but must appear in that file.
 */
class DocsTest {
    @TempDir
    static Path classes;

    @TestFactory
    Stream<DynamicTest> blocksDoWhatThePagesSay() throws IOException {
        List<Block> blocks =
                pages().stream().flatMap(page -> page.blocks().stream()).toList();
        JavaBlocks compiled = compile(blocks);
        return blocks.stream().map(block -> dynamicTest(block.toString(), () -> check(block, compiled)));
    }

    @TestFactory
    Stream<DynamicTest> linksLeadSomewhere() throws IOException {
        return pages().stream()
                .map(page -> dynamicTest(
                        page.name(),
                        () -> assertThat(brokenLinks(page))
                                .as("broken links in %s", page.name())
                                .isEmpty()));
    }

    @Test
    void theArchitecturePageNamesRealClassesAndEveryPackage() throws IOException {
        String page = Files.readString(Page.ROOT.resolve("docs/architecture.md"));
        Pattern className = Pattern.compile("`([A-Z][a-z]\\w+)[`.]");

        try (Stream<Path> sources = Files.walk(Path.of("src"));
                Stream<Path> packages = Files.list(Path.of("src/main/java/io/github/camelcollect/internal"))) {
            assertThat(className.matcher(page).results().map(name -> name.group(1) + ".java"))
                    .isNotEmpty()
                    .isSubsetOf(
                            sources.map(file -> file.getFileName().toString()).toList());
            packages.forEach(folder -> assertThat(page).contains("| `" + folder.getFileName()));
        }
    }

    /** A claim that no block can show is followed by {@code <!-- shown by SomeTest method -->}, which may be in any module. */
    @Test
    void theReadmeNamesRealTestsForItsClaims() throws IOException {
        List<MatchResult> claims = Pattern.compile("<!-- shown by (\\w+) (\\w+) -->")
                .matcher(Files.readString(Page.ROOT.resolve("README.md")))
                .results()
                .toList();
        List<Path> tests = new ArrayList<>();
        for (String module : List.of("camel-collect-component", "kill-tests", "examples/csv-to-sql")) {
            try (Stream<Path> files = Files.walk(Page.ROOT.resolve(module).resolve("src/test/java"))) {
                files.forEach(tests::add);
            }
        }

        assertThat(claims)
                .isNotEmpty()
                .allSatisfy(claim -> assertThat(tests)
                        .filteredOn(file -> file.endsWith(claim.group(1) + ".java"))
                        .as(claim.group())
                        .anySatisfy(file -> assertThat(file).content().contains("void " + claim.group(2) + "(")));
    }

    @Test
    void faultyPagesAreCaught() throws Exception {
        Page page = Page.of(Page.ROOT.resolve("faulty.md"), """
                # Faults
                [sound](pom.xml) [no file](nowhere.md) [no heading](docs/options.md#nowhere)
                ```java
                from("direct:a").to("log:a");
                ```
                ## A block with no comment does not borrow from the next section
                ```yaml
                - route: {from: {uri: "direct:a", steps: [to: {uri: "log:a"}]}}
                ```
                <!-- send direct:a 1 topic=a -->
                <!-- expect log:a 2 -->
                ```java
                from("direct:a").too("log:a");
                ```
                <!-- expect log:a * -->
                ```java
                from("direct:a").to("log:a");
                ```
                <!-- fail direct:a "text" -->
                <!-- expect log:a * -->
                <!-- from pom.xml -->
                ```java
                absent();
                ```
                """.lines().toList());
        List<String> faults = List.of("needs an expect", "but got 1", "line 13: cannot find", "got null", "absent()");
        JavaBlocks compiled = compile(page.blocks());

        assertThat(brokenLinks(page)).containsExactly("nowhere.md", "docs/options.md#nowhere");
        assertThat(page.blocks())
                .zipSatisfy(
                        faults,
                        (block, fault) ->
                                assertThatThrownBy(() -> check(block, compiled)).hasMessageContaining(fault));
    }

    private static List<Page> pages() throws IOException {
        String only = System.getProperty("docs.page", "");
        List<Page> pages = new ArrayList<>();
        try (Stream<Path> top = Files.list(Page.ROOT);
                Stream<Path> docs = Files.list(Page.ROOT.resolve("docs"))) {
            for (Path file : Stream.concat(top, docs).sorted().toList()) {
                if (file.toString().endsWith(only + ".md")) {
                    pages.add(Page.read(file));
                }
            }
        }
        return pages;
    }

    private static JavaBlocks compile(List<Block> blocks) throws IOException {
        return new JavaBlocks(
                blocks.stream()
                        .filter(block -> block.isJava() && block.quotedFrom() == null)
                        .toList(),
                classes);
    }

    private static void check(Block block, JavaBlocks compiled) {
        try {
            if (block.test().isPresent()) {
                Cue test = block.test().get();
                assertThat(Class.forName(DocsTest.class.getPackageName() + "." + test.uri()))
                        .hasDeclaredMethods(test.rest());
            } else if (block.quotedFrom() == null) {
                Rehearsal.run(block, compiled);
            } else if (!squeezed(Files.readString(Page.ROOT.resolve(block.quotedFrom())))
                    .contains(squeezed(block.code()))) {
                throw new AssertionError(block.quotedFrom() + " does not have\n" + block.code());
            }
        } catch (Exception | AssertionError e) {
            // Surefire's summary numbers dynamic tests instead of naming them.
            throw new AssertionError(block + ": " + e.getMessage(), e);
        }
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s", "");
    }

    private static List<String> brokenLinks(Page page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : page.links()) {
            URI uri = URI.create(link);
            if (!uri.isAbsolute()) {
                Path target =
                        uri.getPath().isEmpty() ? page.file() : page.file().resolveSibling(uri.getPath());
                if (!Files.exists(target)
                        || (uri.getFragment() != null
                                && !Page.read(target).anchors().contains(uri.getFragment()))) {
                    broken.add(link);
                }
            }
        }
        return broken;
    }
}
