package io.github.camelcollect.docs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.camelcollect.Routes;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.camel.component.file.FileEndpoint;
import org.h2.jdbcx.JdbcConnectionPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Runs the CSV import of recipes.md on files as people and spreadsheets save them. */
class CsvRecipeTest {
    private static final String CLEAN = "id,device,celsius\n1,boiler,71\n2,café,12\n";

    private static Block recipe;
    private static JavaBlocks compiled;

    private final Routes routes = new Routes();
    private final JdbcConnectionPool database = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");
    private final JdbcTemplate sql = new JdbcTemplate(database);
    private final AtomicInteger connectionsToRefuse = new AtomicInteger();

    @TempDir
    Path inbox;

    @BeforeAll
    static void compileTheRecipe(@TempDir Path classes) throws IOException {
        recipe = Page.read(Page.ROOT.resolve("docs/recipes.md")).blocks().stream()
                .filter(block -> block.code().contains("CsvDataFormat"))
                .findFirst()
                .orElseThrow();
        compiled = new JavaBlocks(List.of(recipe), classes);
    }

    @BeforeEach
    void addTheRecipe() throws Exception {
        sql.execute("CREATE TABLE readings (id INT PRIMARY KEY, device VARCHAR(20), celsius INT)");
        routes.context.getPropertiesComponent().addInitialProperty("inbox", inbox.toString());
        routes.context.getRegistry().bind("db", new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                if (connectionsToRefuse.getAndDecrement() > 0) {
                    throw new SQLException("The database is down");
                }
                return super.getConnection();
            }
        });
        routes.context.getCamelContextExtension().registerEndpointCallback((uri, endpoint) -> {
            if (endpoint instanceof FileEndpoint files) {
                files.setInitialDelay(0);
            }
            return endpoint;
        });
        routes.context.addRoutes(compiled.routesOf(recipe));
    }

    @AfterEach
    void stopBeforeTheFolderIsDeleted() {
        routes.close();
        database.dispose();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFid,device,celsius\r\n1,boiler,71\r\n2,café,12\r\n",
                "\uFEFF\"id\",\"device\",\"celsius\"\n\"1\",\"boiler\",\"71\"\n\"2\",\"café\",\"12\"",
                "ID,Device,CELSIUS\n1,boiler,71\n2,café,12\n",
                "celsius,note,id,device\n71,\"hot, dry\",1,boiler\n12,,2,café\n",
                "id, device, celsius\n\n1, \"boiler\", 71\n2, café , 12\n\n"
            })
    void aFileGivesItsRowsHoweverItWasSaved(String text) throws Exception {
        Files.writeString(inbox.resolve("a.csv"), text);

        routes.context.start();

        awaitIn(".camel", "a.csv");
        assertThat(rows()).containsExactly("1 boiler 71", "2 café 12");
    }

    static Stream<Arguments> unreadableFiles() {
        return Stream.of(
                arguments(CLEAN.replace(',', ';'), UTF_8, "id not found, expected one of [id;device;celsius]"),
                arguments("Readings\n" + CLEAN, UTF_8, "Row 1 does not fit the header [Readings]"),
                arguments("1,boiler,71\n2,café,12\n", UTF_8, "id not found"),
                arguments(
                        "id,device,celsius\n1,boiler\n", UTF_8, "Row 1 does not fit the header [id, device, celsius]"),
                arguments("id,device,celsius\n1,boiler,71,5\n", UTF_8, "Row 1 does not fit the header"),
                arguments("id,device,celsius\n1,boiler,hot\n", UTF_8, "hot"),
                arguments(CLEAN, ISO_8859_1, "MalformedInputException"),
                arguments(CLEAN, UTF_16, "MalformedInputException"));
    }

    @ParameterizedTest
    @MethodSource("unreadableFiles")
    void anyOtherIsSetAsideWithItsCauseAndHoldsUpNoGoodFile(String text, Charset charset, String cause)
            throws Exception {
        Files.writeString(inbox.resolve("bad.csv"), text, charset);
        Files.writeString(inbox.resolve("good.csv"), "id,device,celsius\n9,cellar,8\n");

        routes.context.start();

        awaitIn("failed", "bad.csv");
        awaitIn(".camel", "good.csv");
        assertThat(inbox.resolve("failed/bad.csv.txt")).content(UTF_8).contains(cause);
        assertThat(rows()).containsExactly("9 cellar 8");
    }

    @Test
    void aFileIsMovedOnceItsRowsAreInTheTable() throws Exception {
        Stream<String> rows = IntStream.rangeClosed(1, 1200).mapToObj(id -> id + ",boiler,2");
        Files.write(
                inbox.resolve("a.csv"),
                Stream.concat(Stream.of("id,device,celsius"), rows).toList());

        routes.context.start();

        awaitIn(".camel", "a.csv");
        assertThat(sql.queryForObject("SELECT SUM(celsius) FROM readings", Integer.class))
                .isEqualTo(2400);
    }

    @Test
    void aBadRowFarIntoAFileIsNotPassedOver() throws Exception {
        Stream<String> rows = IntStream.rangeClosed(1, 1200).mapToObj(id -> id + (id == 700 ? ",2" : ",boiler,2"));
        Files.write(
                inbox.resolve("a.csv"),
                Stream.concat(Stream.of("id,device,celsius"), rows).toList());

        routes.context.start();

        awaitIn("failed", "a.csv");
        assertThat(inbox.resolve("failed/a.csv.txt")).content(UTF_8).contains("Row 700 does not fit");
    }

    @Test
    void anOutageIsWaitedOut() throws Exception {
        routes.context.start();
        connectionsToRefuse.set(1);

        Files.move(Files.writeString(inbox.resolve("a.part"), CLEAN), inbox.resolve("a.csv"));

        awaitIn(".camel", "a.csv");
        assertThat(rows()).hasSize(2);
        assertThat(inbox.resolve("failed/a.csv.txt")).doesNotExist();
    }

    private List<String> rows() {
        return sql.queryForList("SELECT CONCAT_WS(' ', id, device, celsius) FROM readings ORDER BY id", String.class);
    }

    private void awaitIn(String folder, String name) {
        await().until(() -> Files.exists(inbox.resolve(folder).resolve(name)));
    }
}
