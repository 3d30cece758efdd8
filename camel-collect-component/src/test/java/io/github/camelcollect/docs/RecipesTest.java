package io.github.camelcollect.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.camelcollect.Routes;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.camel.Exchange;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServerConfiguration;
import org.apache.camel.test.AvailablePortFinder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** The recipes that need files or HTTP. Each test runs the block of recipes.md that names it. */
class RecipesTest {
    private static List<Block> blocks;
    private static JavaBlocks compiled;

    private final Routes routes = new Routes();

    @TempDir
    Path inbox;

    @TempDir
    Path outbox;

    @BeforeAll
    static void compileThePage(@TempDir Path classes) throws IOException {
        blocks = Page.read(Page.ROOT.resolve("docs/recipes.md")).blocks().stream()
                .filter(block -> block.test().isPresent())
                .toList();
        compiled = new JavaBlocks(blocks, classes);
    }

    @BeforeEach
    void addTheRecipe(TestInfo test) throws Exception {
        String name = test.getTestMethod().orElseThrow().getName();
        Block recipe = blocks.stream()
                .filter(block -> block.test().orElseThrow().rest().equals(name))
                .findFirst()
                .orElseThrow();
        set("inbox", inbox);
        set("outbox", outbox);
        routes.context.addRoutes(compiled.routesOf(recipe));
    }

    @AfterEach
    void stopBeforeTheFoldersAreDeleted() {
        routes.close();
    }

    @Test
    void aRestCallIsAnsweredWithoutItsOptionalService() throws Exception {
        VertxPlatformHttpServerConfiguration server = new VertxPlatformHttpServerConfiguration();
        server.setBindHost("127.0.0.1");
        server.setBindPort(AvailablePortFinder.getNextAvailable());
        routes.context.addService(new VertxPlatformHttpServer(server));
        String base = "http://127.0.0.1:" + server.getBindPort();
        List.of("price", "stock", "reviews").forEach(service -> set(service + ".url", base + "/" + service));
        routes.start(r -> {
            r.from("platform-http:/price")
                    .setHeader("Set-Cookie", r.constant("backend=1"))
                    .setBody(r.simple("{\"id\": \"${header.id}\", \"cents\": 450}"));
            r.from("platform-http:/stock").setBody(r.constant("{\"left\": 3}"));
            r.from("platform-http:/reviews").setHeader(Exchange.HTTP_RESPONSE_CODE, r.constant(503));
        });

        HttpResponse<String> answer = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(base + "/product?id=tea"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(answer.body()).isEqualTo("{\"price\":{\"id\":\"tea\",\"cents\":450},\"stock\":{\"left\":3}}");
        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.headers().firstValue("Content-Type")).contains("application/json");
        assertThat(answer.headers().firstValue("Set-Cookie")).isEmpty();
    }

    @Test
    void aFileStaysInTheInboxUntilItsPartnerHasCome() throws Exception {
        for (String name : List.of("a.pdf", "b.pdf", "b.json")) {
            Files.writeString(inbox.resolve(name), "in " + name);
        }

        routes.start(r -> r.from("direct:archive").process(routes.out));

        assertThat(routes.out.nextBody())
                .usingRecursiveComparison()
                .isEqualTo(Map.of("scan", "in b.pdf".getBytes(UTF_8), "index", "in b.json".getBytes(UTF_8)));
        awaitMoved("b.pdf", "b.json");
        assertThat(inbox.resolve("a.pdf")).exists();
    }

    @Test
    void aFolderBecomesOneZip() throws Exception {
        Files.writeString(inbox.resolve("a.txt"), "tea");
        Files.writeString(Files.createDirectory(inbox.resolve("more")).resolve("a.txt"), "jam");
        Path empty = Files.createFile(inbox.resolve("empty.txt"));

        routes.context.start();

        awaitMoved("a.txt");
        assertThat(empty).exists();
        assertThat(outbox.toFile().listFiles()).hasSize(1);
        try (ZipFile zip = new ZipFile(outbox.toFile().listFiles()[0])) {
            assertThat(zip.stream().filter(entry -> !entry.isDirectory())).hasSize(2);
            assertThat(zip.getInputStream(zip.getEntry("a.txt"))).hasContent("tea");
            assertThat(zip.getInputStream(zip.getEntry("more/a.txt"))).hasContent("jam");
        }
    }

    private void set(String property, Object value) {
        routes.context.getPropertiesComponent().addInitialProperty(property, value.toString());
    }

    private void awaitMoved(String... names) {
        await().until(() -> Stream.of(names).allMatch(name -> Files.exists(inbox.resolve(".camel/" + name))));
    }
}
