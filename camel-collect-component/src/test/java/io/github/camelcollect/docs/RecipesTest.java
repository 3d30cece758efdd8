package io.github.camelcollect.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.ops.Operations;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.Exchange;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServerConfiguration;
import org.apache.camel.component.stub.StubComponent;
import org.apache.camel.spring.spi.SpringTransactionPolicy;
import org.apache.camel.support.ScheduledPollEndpoint;
import org.apache.camel.test.AvailablePortFinder;
import org.apache.camel.util.function.ThrowingFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** The routes that need files, servers or several callers. Each test runs the block of the manual that names it. */
class RecipesTest {
    private static List<Block> blocks;
    private static JavaBlocks compiled;

    private final Routes routes = new Routes();

    /** What a test has started, which must outlast its routes. */
    private final List<AutoCloseable> servers = new ArrayList<>();

    @TempDir
    Path inbox;

    @TempDir
    Path outbox;

    @BeforeAll
    static void compileThePages(@TempDir Path classes) throws IOException {
        blocks = Stream.of(Page.read(Page.ROOT.resolve("README.md")), Page.read(Page.ROOT.resolve("docs/recipes.md")))
                .flatMap(page -> page.blocks().stream())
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
        routes.context.getCamelContextExtension().registerEndpointCallback((uri, endpoint) -> {
            if (endpoint instanceof ScheduledPollEndpoint polling) {
                polling.setInitialDelay(0);
                polling.setDelay(50);
            }
            return endpoint;
        });
        routes.context.addRoutes(compiled.routesOf(recipe));
    }

    @AfterEach
    void stopBeforeTheFoldersAreDeleted() throws Exception {
        routes.close();
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    /** The topics are stubs here. The module kill-tests has this join on a real broker, with kills. */
    @Test
    @Tag("database")
    void twoTopicsAreJoinedIntoATable() throws Exception {
        String url = transactionalDatabase();
        Sql.run(url, "CREATE TABLE paid (id INT, item TEXT, cents INT)");
        StubComponent topics = new StubComponent();
        topics.setAutowiredEnabled(false);
        routes.context.addComponent("kafka", topics);
        routes.context.start();

        routes.send("kafka:payments", "{\"orderId\": 42, \"cents\": 450}");
        routes.send("kafka:orders", "{\"orderId\": 41, \"item\": \"jam\"}");
        routes.send("kafka:orders", "{\"orderId\": 42, \"item\": \"tea\"}");

        await().until(() -> Sql.count(url, "paid") > 0);
        assertThat(Sql.column(url, "SELECT id || item || cents FROM paid")).containsExactly("42tea450");
    }

    @Test
    void aFileIsMovedAfterItsLastBatch() throws Exception {
        Path file = Files.writeString(inbox.resolve("a.txt"), "row\r\n".repeat(501));
        routes.frozen().start(r -> r.from("direct:insert").process(routes.out));

        assertThat(routes.out.nextBody()).isEqualTo(Collections.nCopies(500, "row"));
        await().until(() -> Operations.of(routes.context).openSets("rows", 0, 1).total() == 1);
        assertThat(file).exists();

        routes.advance(Duration.ofSeconds(1));
        assertThat(routes.out.nextBody()).isEqualTo(List.of("row"));
        awaitMoved("a.txt");
    }

    @Test
    void aRestCallIsAnsweredWithoutItsOptionalService() throws Exception {
        VertxPlatformHttpServerConfiguration server = new VertxPlatformHttpServerConfiguration();
        server.setBindHost("127.0.0.1");
        server.setBindPort(AvailablePortFinder.getNextAvailable());
        routes.context.addService(new VertxPlatformHttpServer(server));
        String base = "http://127.0.0.1:" + server.getBindPort();
        AtomicReference<CountDownLatch> together = new AtomicReference<>(new CountDownLatch(0));
        String services = serve(call -> {
            together.get().countDown();
            together.get().await();
            call.getResponseHeaders().add("Set-Cookie", "backend=1");
            return switch (call.getRequestURI().toString()) {
                case "/price?id=tea" -> "{\"id\": \"tea\", \"cents\": 450}";
                case "/stock?id=tea" -> "{\"left\": 3}";
                default -> null;
            };
        });
        List.of("price", "stock", "reviews").forEach(service -> set(service + ".url", services + "/" + service));
        routes.context.start();
        HttpClient client = HttpClient.newHttpClient();
        HttpRequest request =
                HttpRequest.newBuilder(URI.create(base + "/product?id=tea")).build();

        HttpResponse<String> answer = client.send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(answer.body()).isEqualTo("{\"price\":{\"id\":\"tea\",\"cents\":450},\"stock\":{\"left\":3}}");
        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.headers().firstValue("Content-Type")).contains("application/json");
        assertThat(answer.headers().firstValue("Set-Cookie")).isEmpty();

        // No service answers until all fifteen calls are in, which is more than Camel's default pool would make.
        together.set(new CountDownLatch(15));
        List<CompletableFuture<HttpResponse<String>>> five = Stream.generate(
                        () -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                .limit(5)
                .toList();
        assertThat(five).allSatisfy(each -> assertThat(each.join().body()).isEqualTo(answer.body()));
    }

    @Test
    void callersShareOneBulkCall() throws Exception {
        Map<String, Integer> prices = Map.of("tea", 4, "jam", 3);
        routes.frozen().start(r -> r.from("direct:bulk").process(routes.out).setBody(r.constant(prices)));

        Future<Object> tea = routes.template().asyncRequestBody("direct:price", "tea");
        Future<Object> jam = routes.template().asyncRequestBody("direct:price", "jam");
        await().until(() -> Operations.of(routes.context).openSets("lookup", 0, 1).items().stream()
                .anyMatch(set -> set.progress().equals("2/50")));
        routes.advance(Duration.ofMillis(20));

        assertThat(List.of(tea.get(), jam.get())).containsExactly(4, 3);
        assertThat(routes.out.nextBody()).asInstanceOf(LIST).containsExactlyInAnyOrder("tea", "jam");
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void thePagesOfAnApiBecomeOneList() throws Exception {
        Map<String, String> pages = new ConcurrentHashMap<>(Map.of(
                "page=1", "{\"items\": [1, 2], \"next\": 2}",
                "page=2", "{\"items\": [], \"next\": 3}",
                "page=3", "{\"items\": [3]}"));
        set("api.url", serve(call -> pages.get(call.getRequestURI().getQuery())));
        routes.start(r -> r.from("direct:all").process(routes.out));

        routes.send("direct:export", null);
        assertThat(routes.out.nextBody()).isEqualTo(List.of(1, 2, 3));

        pages.remove("page=3");
        assertThat(routes.trySend("direct:export", null).getException()).isNotNull();
        assertThat(routes.out.size()).isZero();
    }

    @Test
    void theFinalStepComesAfterTheLastBatch() throws Exception {
        Files.writeString(inbox.resolve("a.txt"), "row\n".repeat(501));
        routes.start(r -> {
            r.from("direct:insert")
                    .validate(rows -> !rows.getMessage().getBody(List.class).contains("bad"))
                    .setBody(r.simple("${body.size()} rows"))
                    .process(routes.out);
            r.from("direct:imported").setBody(r.header(Exchange.FILE_NAME)).process(routes.out);
        });

        assertThat(List.of(routes.out.nextBody(), routes.out.nextBody(), routes.out.nextBody()))
                .containsExactly("500 rows", "1 rows", "a.txt");

        Files.move(Files.writeString(outbox.resolve("b.txt"), "row\nbad\n"), inbox.resolve("b.txt"));
        await().until(() -> Files.exists(inbox.resolve("failed/b.txt")));
        assertThat(routes.out.size()).isZero();
    }

    @Test
    @Tag("database")
    void aQueueAndAnOutboxReachTheTableOnce() throws Exception {
        String url = transactionalDatabase();
        // The first delete fails, so the outbox gives its row again after it was stored.
        Sql.run(url, """
                CREATE TABLE readings (id INT, celsius INT);
                CREATE TABLE outbox (id INT PRIMARY KEY, celsius INT);
                CREATE TABLE pin (id INT REFERENCES outbox);
                INSERT INTO outbox VALUES (1, 71), (2, 12);
                INSERT INTO pin VALUES (1)""");
        EmbeddedActiveMQ broker = new EmbeddedActiveMQ()
                .setConfiguration(new ConfigurationImpl()
                        .setPersistenceEnabled(false)
                        .setSecurityEnabled(false)
                        .setJMXManagementEnabled(false)
                        .addAcceptorConfiguration("vm", "vm://44"))
                .start();
        servers.add(broker::stop);
        routes.context.addComponent("jms", JmsComponent.jmsComponent(new ActiveMQConnectionFactory("vm://44")));
        routes.context.start();

        routes.send("jms:readings", "{\"id\": 3, \"celsius\": 20}");
        await().until(() -> Sql.count(url, "outbox") == 1);
        Sql.run(url, "DELETE FROM pin");
        await().until(() -> Sql.count(url, "outbox") == 0);
        routes.send("jms:readings", "{\"id\": 4, \"celsius\": 21}");

        await().until(() -> Sql.count(url, "readings WHERE id = 4") == 1);
        assertThat(Sql.column(url, "SELECT celsius FROM readings ORDER BY id")).containsExactly(71, 12, 20, 21);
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

    /** Starts an HTTP server, and gives its address. It answers with status 503 where it is given null. */
    private String serve(ThrowingFunction<HttpExchange, String, InterruptedException> answers) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        ExecutorService threads = Executors.newCachedThreadPool();
        server.setExecutor(threads);
        server.createContext("/", call -> {
            try (call) {
                String answer = answers.apply(call);
                call.sendResponseHeaders(answer == null ? 503 : 200, 0);
                call.getResponseBody().write(String.valueOf(answer).getBytes(UTF_8));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
        servers.add(threads::shutdownNow);
        servers.add(() -> server.stop(0));
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Binds an empty PostgreSQL schema as {@code #db}, with a transaction manager, and gives its URL. */
    private String transactionalDatabase() {
        String url = Db.POSTGRESQL.create();
        HikariDataSource pool = Sql.pool(url);
        servers.add(pool);
        routes.context.getRegistry().bind("db", pool);
        routes.context
                .getRegistry()
                .bind("required", new SpringTransactionPolicy(new DataSourceTransactionManager(pool)));
        return url;
    }

    private void set(String property, Object value) {
        routes.context.getPropertiesComponent().addInitialProperty(property, value.toString());
    }

    private void awaitMoved(String... names) {
        await().until(() -> Stream.of(names).allMatch(name -> Files.exists(inbox.resolve(".camel/" + name))));
    }
}
