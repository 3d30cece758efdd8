package io.github.camelcollect.examples.documents;

import java.util.ArrayList;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** Reads each page with one of two extractors, and matches the lines that it gives with their scores. */
public final class Documents extends RouteBuilder {
    record Row(int line, List<String> cells) {}

    record Sentence(int line, String text) {}

    @Override
    public void configure() {
        from("direct:pages").unmarshal().json().split(body()).to("direct:page");
        from("direct:page").multicast().parallelProcessing().to("direct:classify", "direct:scores");

        from("direct:classify")
                .choice()
                .when(simple("${body[kind]} == 'table'"))
                .to("direct:table")
                .otherwise()
                .to("direct:letter");
        from("direct:table").bean(Documents.class, "rows(${body[text]})").to("collect:extracted?wire=table");
        from("direct:letter").bean(Documents.class, "sentences(${body[text]})").to("collect:extracted?wire=letter");

        // Either/or: the extractor that a page does not reach is skipped, and nothing waits for it.
        from("collect:extracted?requireAll=false&combine=first").to("collect:page?wire=lines");
        from("direct:scores").setBody(simple("${body[scores]}")).to("collect:page?wire=scores");

        from("collect:page?wires=lines,scores&combine=keyMatch&matchOn=line")
                .marshal()
                .json()
                .convertBodyTo(String.class)
                .to("log:page?plain=true");
    }

    public static List<?> rows(String text) {
        List<Row> rows = new ArrayList<>();
        text.lines().forEach(line -> rows.add(new Row(rows.size() + 1, List.of(line.split("\\|")))));
        return rows;
    }

    public static List<?> sentences(String text) {
        List<Sentence> sentences = new ArrayList<>();
        text.lines().forEach(line -> sentences.add(new Sentence(sentences.size() + 1, line)));
        return sentences;
    }

    public static void main(String[] args) throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.addRoutes(new Documents());
            camel.start();
            camel.createProducerTemplate().sendBody("direct:pages", Documents.class.getResourceAsStream("/pages.json"));
        }
    }
}
