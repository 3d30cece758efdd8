package io.github.camelcollect.examples.demo;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.Map;

/** Reads and writes visits, keeping every digit. Jackson tells the encoding from the bytes. */
public final class VisitJson {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private VisitJson() {}

    public static Map<?, ?> read(File file) throws IOException {
        try (JsonParser parser = JSON.createParser(file)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("it does not hold a JSON object");
            }
            Map<?, ?> visit = parser.readValueAs(Map.class);
            if (parser.nextToken() != null) {
                throw new IOException("more follows the first object; give each visit a file of its own");
            }
            return visit;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String cause = e.getOriginalMessage().replaceFirst(" \\((start marker|for ).*", "");
            throw new IOException("broken JSON" + place + ": " + cause, e);
        }
    }

    public static String write(Map<?, ?> joined) throws JsonProcessingException {
        return JSON.writeValueAsString(joined) + "\n";
    }
}
