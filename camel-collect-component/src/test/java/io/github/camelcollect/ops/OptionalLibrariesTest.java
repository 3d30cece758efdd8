package io.github.camelcollect.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class OptionalLibrariesTest {
    /** Camel's core, and what the component brings with it. */
    private static final Pattern REQUIRED = Pattern.compile("(test-)?classes|"
            + "camel-(api|base|base-engine|core-(engine|languages|model|processor|reifier)|direct|management-api|support"
            + "|util|util-json|xml-jaxp-util)-\\d.*|jackson-.*-2\\..*|jsonata-.*|slf4j-.*|jakarta.xml.bind-api-.*");

    @Test
    void joinsAndReportsWithNothingButCamelsCore() throws Exception {
        List<URL> required = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            File file = new File(entry);
            if (REQUIRED.matcher(file.getName()).matches()) {
                required.add(file.toURI().toURL());
            }
        }
        ClassLoader usual = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader bare =
                new URLClassLoader(required.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Thread.currentThread().setContextClassLoader(bare);
            assertThatThrownBy(() -> bare.loadClass("io.micrometer.core.instrument.MeterRegistry"))
                    .isInstanceOf(ClassNotFoundException.class);
            Callable<?> application = (Callable<?>)
                    bare.loadClass(Application.class.getName()).getConstructor().newInstance();

            assertThat(application.call()).asString().contains("1 open, 1 ended");
        } finally {
            Thread.currentThread().setContextClassLoader(usual);
        }
    }

    public static final class Application implements Callable<String> {
        @Override
        public String call() throws Exception {
            try (CamelContext context = new DefaultCamelContext()) {
                RouteBuilder.addRoutes(context, builder -> {
                    builder.from("direct:a").to("collect:x");
                    builder.from("collect:x?mode=count&count=2&reduce=$A + payload&initial=0")
                            .stop();
                });
                context.start();
                for (int body = 0; body < 3; body++) {
                    context.createProducerTemplate().sendBody("direct:a", body);
                }
                return Operations.of(context).diagram();
            }
        }
    }
}
