package io.github.camelcollect.examples.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.io.Reader;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Runs the routes of a YAML file until they fall idle. The file's folder is on their class path. */
final class RouteFile extends Main {
    private final Path file;
    private final PrintStream out;

    private RouteFile(Path file, PrintStream out) {
        this.file = file;
        this.out = out;
    }

    static void run(Path file, int idleSeconds, PrintStream out) throws Exception {
        RouteFile camel = new RouteFile(file, out);
        camel.configure().withDurationMaxIdleSeconds(idleSeconds);
        try {
            camel.run();
        } finally {
            camel.getShutdownStrategy().shutdown();
            camel.stop();
        }
    }

    @Override
    protected void configureRoutes(CamelContext camel) throws Exception {
        URL folder = file.toAbsolutePath().resolveSibling(".").toUri().toURL();
        camel.setApplicationContextClassLoader(
                new URLClassLoader(new URL[] {folder}, RouteFile.class.getClassLoader()));
        // Camel's loader wants UTF-8, and a name that ends in lower case.
        String name = file.getFileName().toString().replaceFirst("\\.\\w+$", "").replace('.', '-') + ".yaml";
        try (Reader yaml = new YamlUnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            yaml.transferTo(text);
            PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString(name, text.toString()));
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not in UTF-8 or UTF-16. Save it as UTF-8.");
        }
        if (((ModelCamelContext) camel).getRouteDefinitions().isEmpty()) {
            throw new IOException("There are no routes in " + file);
        }
    }

    @Override
    protected void afterStart() {
        int idleSeconds = configure().getDurationMaxIdleSeconds();
        out.println(
                idleSeconds == 0
                        ? "Running until Ctrl-C."
                        : "Running until no message has come for " + idleSeconds + " s. With -Didle=0, until Ctrl-C.");
    }
}
