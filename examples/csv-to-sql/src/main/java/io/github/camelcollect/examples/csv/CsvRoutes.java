package io.github.camelcollect.examples.csv;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;
import org.springframework.jdbc.CannotGetJdbcConnectionException;

/** A file is moved away only when all its rows are in the table. One that fails is set aside, with its cause beside it. */
public final class CsvRoutes extends RouteBuilder {
    @Override
    public void configure() {
        // A database that is down is no fault of the file's, so it is waited for.
        onException(CannotGetJdbcConnectionException.class).maximumRedeliveries(-1);
        onException(Exception.class)
                .setBody(simple("${exception}", String.class))
                .to("file:{{input}}/failed?fileName=${file:name}.txt");

        // Stream caching would read the whole file into memory.
        from("file:{{input}}?include=.*csv&moveFailed=failed")
                .streamCache("false")
                .process(CsvRoutes::openAsUtf8)
                .unmarshal(new CsvDataFormat()
                        .setLazyLoad(true)
                        .setUseMaps(true)
                        .setIgnoreHeaderCase(true)
                        .setIgnoreSurroundingSpaces(true)
                        .setRecordConverter(CsvRoutes::reading))
                .split(body())
                .streaming()
                .to("collect:rows");

        // Each file has its own batches, so a bad one fails no other. A row may come twice, so it is merged.
        from("collect:rows?mode=mixed&count=500&window=200&correlate=header.CamelFileName")
                .to("sql:MERGE INTO readings VALUES (:#id, :#device, :#celsius)?batch=true&dataSource=#db");
    }

    /** Excel writes a byte-order mark, which is dropped. Bytes that are not UTF-8 fail the file. */
    private static void openAsUtf8(Exchange file) throws IOException {
        InputStream bytes = BOMInputStream.builder()
                .setFile(file.getMessage().getBody(File.class))
                .get();
        file.getMessage().setBody(new InputStreamReader(bytes, StandardCharsets.UTF_8.newDecoder()));
    }

    private static Map<String, String> reading(CSVRecord row) {
        if (!row.isConsistent()) {
            throw new IllegalArgumentException("Row " + row.getRecordNumber() + " does not fit the header "
                    + row.getParser().getHeaderNames());
        }
        return Map.of("id", row.get("id"), "device", row.get("device"), "celsius", row.get("celsius"));
    }
}
