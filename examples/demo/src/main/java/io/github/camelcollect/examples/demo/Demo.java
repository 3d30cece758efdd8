package io.github.camelcollect.examples.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.camel.util.ObjectHelper;

/** Joins the visits in the folder {@code -Dinput} (by default the samples), or runs the YAML routes in that file. */
public final class Demo {
    private Demo() {}

    public static void main(String[] args) {
        Path home = Path.of(System.getProperty("demo.home", "."));
        try {
            run(
                    Path.of(System.getProperty("input", home.resolve("visits").toString())),
                    home.resolve("target/joined"),
                    System.getProperty("idle", "3"),
                    new PrintStream(System.out, true, StandardCharsets.UTF_8));
        } catch (Exception | LinkageError e) {
            System.err.println(explain(e));
            System.exit(2);
        }
    }

    static void run(Path input, Path output, String idleSeconds, PrintStream out) throws Exception {
        if (Files.isDirectory(input)) {
            VisitFolder.join(input, output, out);
        } else if (!Files.exists(input)) {
            throw new IOException("There is no folder or file " + input.toAbsolutePath());
        } else if (!input.toString().matches("(?is).*\\.ya?ml")) {
            throw new IOException(input + " is neither a folder of JSON visits nor a .yaml file of routes.");
        } else if (!idleSeconds.matches("\\d{1,9}")) {
            throw new IllegalArgumentException("-Didle takes a number of seconds, not '" + idleSeconds + "'.");
        } else {
            RouteFile.run(input, Integer.parseInt(idleSeconds), out);
        }
    }

    /** The messages of a failure and its causes, less those that another has quoted. */
    static String explain(Throwable failure) {
        List<String> messages = new ArrayList<>();
        for (Throwable cause : ObjectHelper.createExceptionIterable(failure)) {
            String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
            if (messages.stream().noneMatch(message::contains)) {
                messages.add(0, message);
            }
        }
        return String.join("\n", messages);
    }
}
