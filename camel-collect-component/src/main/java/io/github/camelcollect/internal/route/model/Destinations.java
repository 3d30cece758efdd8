package io.github.camelcollect.internal.route.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.util.StringHelper;

/**
 * What the routes show of where a dynamic step may send.
 *
 * @param text its URIs if they are constant; otherwise the part that they all start with
 */
public record Destinations(String text, boolean constant) {

    static final Destinations ANYWHERE = new Destinations("", false);

    /** Reads an expression that gives one URI or, if {@code many}, a list of them. */
    static Destinations of(String language, String text, boolean many) {
        boolean simple = language.equals("simple");
        if (text.contains("kamelet:") || text.contains("ref:")) {
            // These stand for other endpoints, and a kamelet's route is made only when it is first called.
            return ANYWHERE;
        }
        if (language.equals("constant") || (simple && !text.contains("$"))) {
            return new Destinations(text.replace("://", ":"), true);
        }
        return simple && !many
                ? new Destinations(StringHelper.before(text, "$", text).strip().replace("://", ":"), false)
                : ANYWHERE;
    }

    /** Where it is sure to send: to each URI of a constant list. One that is not valid is left out. */
    public List<Address> listed(CamelContext context) {
        List<Address> listed = new ArrayList<>();
        for (String uri : constant ? text.split(",", -1) : new String[0]) {
            try {
                Address address = Address.of(context, uri.strip(), "", false);
                if (address.collector() != null) {
                    address.collector().wireSettings();
                }
                listed.add(address);
            } catch (RuntimeException notValid) {
                // The send itself will say what is wrong.
            }
        }
        return listed;
    }

    public boolean mayName(String key) {
        return constant
                ? Pattern.compile(Pattern.quote(key) + "(?![\\p{L}\\d_.-])")
                        .matcher(text)
                        .find()
                : key.startsWith(text) || text.startsWith(key + "?");
    }
}
