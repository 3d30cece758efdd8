package io.github.camelcollect.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.Routes;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which headers, variables and properties reach the table. */
class StoredSecretsTest {
    private static final List<String> SECRET =
            List.of(("X-Vault-Token X-Forwarded-Authorization refresh_token dbPassword"
                            + " DBPASSWORD passwordHash user.pwd x-amz-security-token tokenValue Ocp-Apim-Subscription-Key X-Auth"
                            + " x-goog-api-key APIKey AWS_ACCESS_KEY_ID clientSecret2 JWTAssertion X-Original-Cookie credentials"
                            + " connection_string private.key passWord JSESSIONID PHPSESSID x-functions-key X-Master-Key"
                            + " X-Amzn-Oidc-Data")
                    .split(" ", -1));
    private static final List<String> PLAIN = List.of(
            "clientId",
            "username",
            "author",
            "secretary",
            "tokenizer",
            "autoKennung",
            "kafka.KEY",
            "Idempotency-Key",
            "sessionId",
            "passport");

    @RegisterExtension
    final TestNodes nodes = new TestNodes();

    @Test
    void aNameWithAWordForASecretIsWithheldUnlessKeepHeadersNamesIt() throws Exception {
        String url = Db.H2.create();
        Routes node = nodes.start(url, own -> routes -> {
            routes.from("collect:x?mode=manual").stop();
            routes.from("collect:kept?mode=manual&keepHeaders=nextPageToken").stop();
        });

        node.template().send("collect:x", exchange -> {
            exchange.getMessage().setBody("body");
            for (List<String> names : List.of(SECRET, PLAIN)) {
                for (String name : names) {
                    exchange.getMessage().setHeader(name, "<header " + name + ">");
                    exchange.setVariable(name, "<variable " + name + ">");
                    exchange.setProperty(name, "<property " + name + ">");
                }
            }
        });
        node.send(
                "collect:x",
                "body",
                Exchange.HTTP_QUERY,
                "page=1&access_token=<in query>",
                Exchange.HTTP_URI,
                "/orders?page=<plain>");
        for (String name : List.of("Referer", "referer", "X-Original-URI", "X-Original-URL", "X-Forwarded-Uri")) {
            node.send("collect:x", "body", name, "/reset?token=abc");
        }
        node.send("collect:x", "body", "Referer", "/orders?page=<referred>");
        node.send(
                "collect:x", "body", "request", Map.of("all", List.of(Map.of("Cookie", "<in map>", "a", "<beside>"))));
        node.send("collect:kept", "body", "paging", Map.of("nextPageToken", "<page 3>"));
        node.send("collect:kept", "body", "nextPageToken", "<page 2>");

        String table =
                Sql.column(url, "SELECT content FROM collect_entry UNION ALL SELECT state FROM collect_key").stream()
                        .map(content -> new String((byte[]) content, StandardCharsets.ISO_8859_1))
                        .reduce("", String::concat);
        assertThat(SECRET).noneMatch(name -> table.contains(" " + name + ">"));
        assertThat(PLAIN).allMatch(name -> table.contains("<header " + name + ">"));
        assertThat(table)
                .contains("<page 2>", "<page 3>", "<beside>", "<variable clientId>", "page=<plain>", "page=<referred>")
                .doesNotContain("<in query>", "<in map>", "/reset?token=");
    }
}
