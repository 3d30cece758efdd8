package io.github.camelcollect.examples.csv;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dataformat.csv.CsvDataFormat;

/** The file is moved away only when all its rows are in the table. Until then any failure has it read again. */
public final class CsvRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("file:{{input}}?include=.*csv")
                .unmarshal(new CsvDataFormat().setLazyLoad(true).setUseMaps(true))
                .split(body())
                .streaming()
                .to("collect:rows");

        // A row may come twice, so it is merged.
        from("collect:rows?mode=mixed&count=500&window=200")
                .to("sql:MERGE INTO readings VALUES (:#id, :#device, :#celsius)?batch=true&dataSource=#db");
    }
}
