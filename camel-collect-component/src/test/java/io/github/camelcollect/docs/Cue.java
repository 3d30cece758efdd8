package io.github.camelcollect.docs;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Message;

/** A hidden comment that drives a block: {@code send} or {@code fail} with a body and headers, {@code expect}, or the test that runs it. */
record Cue(String verb, String uri, String rest) {
    static final ObjectMapper JSON = new ObjectMapper().findAndRegisterModules();

    private static final Pattern COMMENT = Pattern.compile("<!--\\s*(send|fail|expect|test)\\s+(\\S+)\\s+(.*?)\\s*-->");
    private static final Pattern HEADER = Pattern.compile("([^\\s=]+)=(\\S*)");
    private static final Comparator<JsonNode> NUMBERS_BY_VALUE =
            (a, b) -> a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;

    static Optional<Cue> in(String line) {
        Matcher comment = COMMENT.matcher(line.strip());
        return comment.matches()
                ? Optional.of(new Cue(comment.group(1), comment.group(2), comment.group(3)))
                : Optional.empty();
    }

    boolean isExpectation() {
        return verb.equals("expect");
    }

    void fill(Message message) throws IOException {
        try (JsonParser parser = JSON.createParser(rest)) {
            message.setBody(parser.readValueAs(Object.class));
            HEADER.matcher(rest.substring((int) parser.currentLocation().getCharOffset()))
                    .results()
                    .forEach(header -> message.setHeader(header.group(1), header.group(2)));
        }
    }

    /** A body that is text, as after {@code marshal()}, may also hold the expected JSON. */
    boolean isMetBy(JsonNode body) throws IOException {
        if (rest.equals("*")) {
            return true;
        }
        JsonNode expected = JSON.readTree(rest);
        JsonNode actual = body.isTextual() && !expected.isTextual() ? JSON.readTree(body.asText()) : body;
        return expected.equals(NUMBERS_BY_VALUE, actual);
    }

    @Override
    public String toString() {
        return verb + " " + uri + " " + rest;
    }
}
