package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.Routes;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** A secret inside a header, variable or property stays out of the table, whatever holds it. */
class NestedSecretsTest {
    private static final String FROM = "?mode=manual&storedTypes=" + Login.class.getPackageName();

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    public record Login(String user, String password) {}

    public record Call(List<Login> logins) {}

    static Stream<Arguments> holders() throws Exception {
        Map<String, String> fields = Map.of("password", "hunter2", "user", "beside");
        GenericData.Record avro = new GenericData.Record(SchemaBuilder.record("Login")
                .fields()
                .requiredString("user")
                .requiredString("password")
                .endRecord());
        fields.forEach(avro::put);
        Object xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(
                        "<a user='beside'><b password='hunter2'/></a>".getBytes(StandardCharsets.UTF_8)));
        return Stream.of(
                Arguments.of(new ObjectMapper().valueToTree(Map.of("in", List.of(fields))), true),
                Arguments.of(new JsonMapper().valueToTree(fields), true),
                Arguments.of(Set.of(fields), true),
                Arguments.of(new Object[] {fields}, true),
                Arguments.of(Optional.of(List.of(fields)), true),
                Arguments.of(Map.entry("password", "hunter2"), false),
                Arguments.of(new Login("beside", "hunter2"), false),
                Arguments.of(Map.of("in", new Call(List.of(new Login("beside", "hunter2")))), false),
                Arguments.of(avro, false),
                Arguments.of(xml, false));
    }

    @ParameterizedTest
    @MethodSource("holders")
    void noContainerTakesASecretIntoTheTable(Object holder, boolean restIsStored) throws Exception {
        String url = Db.H2.create();
        Routes node = nodes.start(url, "collect:x" + FROM);

        assertThat(node.template()
                        .send("collect:x", exchange -> {
                            exchange.getMessage().setBody("the body");
                            exchange.getMessage().setHeader("caller", holder);
                            exchange.setVariable("caller", holder);
                            exchange.setProperty("caller", holder);
                        })
                        .getException())
                .isNull();

        assertThat(table(url)).contains("the body").doesNotContain("hunter2");
        assertThat(table(url).contains("beside")).isEqualTo(restIsStored);
    }

    @Test
    void anObjectIsStoredAsABodyWithoutASecretOrThroughKeepHeaders() throws Exception {
        String url = Db.H2.create();
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("collect:x" + FROM).stop();
            routes.from("collect:kept" + FROM + "&keepHeaders=password").stop();
        });

        node.send("collect:x", new Login("ada", "in the body"), "caller", new Login("has none", null));
        node.send("collect:kept", "body", "caller", new Login("ada", "asked for"));

        assertThat(table(url)).contains("in the body", "has none", "asked for");
    }

    private static String table(String url) throws Exception {
        return Sql.column(url, "SELECT content FROM collect_entry UNION ALL SELECT state FROM collect_key").stream()
                .map(content -> new String((byte[]) content, StandardCharsets.ISO_8859_1))
                .reduce("", String::concat);
    }
}
