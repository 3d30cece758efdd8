package io.github.camelcollect.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.apache.camel.builder.RouteBuilder;

/** Compiles Java blocks, all at once, as the bodies of route builders. */
final class JavaBlocks {
    private static final String SOURCE = """
            import java.util.*; import java.time.*; import org.apache.camel.*; import io.github.camelcollect.*; \
            import org.apache.camel.processor.aggregate.*; \
            import org.apache.camel.dataformat.csv.*; import org.apache.camel.processor.aggregate.zipfile.*; \
            import java.util.concurrent.*; import org.apache.camel.builder.*; import java.io.*; import java.nio.charset.*; \
            import org.apache.commons.io.input.*; import org.springframework.jdbc.*; \
            public class %s extends org.apache.camel.builder.RouteBuilder { public void configure() throws Exception {
            %s
            }}""";

    private final Map<Path, Block> sources = new HashMap<>();
    private final Map<Block, String> errors = new HashMap<>();
    private final Path folder;
    private final ClassLoader loader;

    JavaBlocks(List<Block> blocks, Path folder) throws IOException {
        this.folder = folder;
        for (Block block : blocks) {
            Path source = folder.resolve(classOf(block) + ".java");
            sources.put(Files.writeString(source, SOURCE.formatted(classOf(block), block.code())), block);
        }
        // javac writes no class while any source is broken, so the sound ones need another round.
        do {
            sources.values().removeAll(errors.keySet());
        } while (!sources.isEmpty() && !compile());
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, JavaBlocks.class.getClassLoader());
    }

    RouteBuilder routesOf(Block block) throws ReflectiveOperationException {
        assertThat(errors.get(block)).as("compiler error").isNull();
        return loader.loadClass(classOf(block))
                .asSubclass(RouteBuilder.class)
                .getConstructor()
                .newInstance();
    }

    private boolean compile() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8)) {
            List<String> options = List.of("-proc:none", "-d", folder.toString());
            boolean compiled = javac.getTask(
                            null, files, found, options, null, files.getJavaFileObjectsFromPaths(sources.keySet()))
                    .call();
            for (Diagnostic<? extends JavaFileObject> error : found.getDiagnostics()) {
                if (error.getKind() == Diagnostic.Kind.ERROR) {
                    Block block = sources.get(files.asPath(error.getSource()));
                    long line = block.line() + error.getLineNumber() - 1;
                    errors.putIfAbsent(block, "line " + line + ": " + error.getMessage(Locale.ROOT));
                }
            }
            return compiled;
        }
    }

    private static String classOf(Block block) {
        return "Block_" + block.page().replaceAll("\\W", "_") + "_" + block.line();
    }
}
