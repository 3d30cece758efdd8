package io.github.camelcollect.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.util.Utf8;
import org.apache.camel.component.file.FileConsumer;

/** The forms in which a sender may hold the row {@code {"id": n, "name": "é"}}. */
enum ValueForm {
    MAP(Reads.OBJECT),
    RECORD(Reads.OBJECT),
    AVRO(Reads.OBJECT),
    JSON_TEXT(Reads.JSON),
    JSON_BYTES(Reads.JSON),
    JSON_STREAM(Reads.JSON),
    JSON_FILE(Reads.JSON),
    JSON_BUFFER(Reads.JSON),
    ITERATOR(Reads.LIST),
    DOM(Reads.XML);

    private static final Schema ROW = SchemaBuilder.record("Row")
            .fields()
            .requiredInt("id")
            .requiredString("name")
            .endRecord();

    enum Reads {
        OBJECT,
        JSON,
        LIST,
        XML
    }

    record Row(int id, String name) {}

    final Reads reads;

    ValueForm(Reads reads) {
        this.reads = reads;
    }

    Object row(int id, Path folder) throws Exception {
        String json = "{\"id\":" + id + ",\"name\":\"é\"}";
        byte[] bytes = json.getBytes(UTF_8);
        return switch (this) {
            case MAP -> new TreeMap<>(Map.of("id", id, "name", "é"));
            case RECORD -> new Row(id, "é");
            case AVRO ->
                new GenericRecordBuilder(ROW)
                        .set("id", id)
                        .set("name", new Utf8("é"))
                        .build();
            case JSON_TEXT -> json;
            case JSON_BYTES -> bytes;
            case JSON_STREAM -> new BufferedInputStream(new ByteArrayInputStream(bytes));
            case JSON_FILE ->
                FileConsumer.asGenericFile(
                        folder.toString(),
                        Files.write(Files.createTempFile(folder, "", ".json"), bytes)
                                .toFile(),
                        null,
                        false);
            case JSON_BUFFER -> ByteBuffer.wrap(bytes);
            case ITERATOR -> List.of(MAP.row(id, folder)).iterator();
            case DOM ->
                DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(("<i>" + id + "</i>").getBytes(UTF_8)))
                        .getDocumentElement();
        };
    }
}
