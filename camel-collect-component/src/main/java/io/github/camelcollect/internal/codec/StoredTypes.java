package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.PolymorphicTypeValidator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.engine.LogText;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.camel.util.ObjectHelper;
import org.jspecify.annotations.Nullable;

/** The application's own classes, as JSON. A name from a row is checked before any class is loaded by it. */
public final class StoredTypes {
    /** What any array or field of type Object may hold besides the {@link TextType}s. */
    private static final Pattern PLAIN = Pattern.compile(
            "boolean|byte|char|short|int|long|float|double|\\[+[ZBCSIJFD]"
                    + "|java\\.lang\\.(Object|String|Boolean|Integer|Long|Double)"
                    + "|java\\.util\\.((Array|Linked)List|(Hash|LinkedHash|Tree)(Map|Set)|(Arrays|Collections|ImmutableCollections)\\$\\w+)");

    private final List<String> prefixes;
    private final ClassLoader loader;
    private final JsonFactory parsers;
    private final JsonMapping builtIn;
    private final @Nullable JsonMapping applications;

    /** Allows the classes in these packages and in the packages below them. */
    public StoredTypes(List<String> packages, ClassLoader loader) {
        this(packages, loader, null);
    }

    /** New values are written by the application's {@code objectMapper}, if there is one. */
    public StoredTypes(List<String> packages, ClassLoader loader, @Nullable Object objectMapper) {
        applications = objectMapper == null ? null : JsonMapping.of(objectMapper);
        prefixes = packages.stream().map(name -> name + ".").toList();
        this.loader = loader;
        StreamReadConstraints anyLength = StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .build();
        parsers = JsonFactory.builder().streamReadConstraints(anyLength).build();
        builtIn = new JsonMapping.Jackson2(JsonMapper.builder(parsers)
                .addModules(new JavaTimeModule(), TextType.jacksonModule())
                .addModule(new SimpleModule("ordered sets").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .typeFactory(TypeFactory.defaultInstance().withClassLoader(loader))
                .visibility(PropertyAccessor.FIELD, Visibility.ANY)
                .polymorphicTypeValidator(new Guard())
                .activateDefaultTyping(new Guard(), ObjectMapper.DefaultTyping.JAVA_LANG_OBJECT)
                .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .build());
    }

    public static boolean isMapper(Object bean) {
        return JsonMapping.of(bean) != null;
    }

    boolean hasApplicationsMapper() {
        return applications != null;
    }

    boolean lists(String className) {
        return prefixes.stream().anyMatch(prefix -> className.startsWith(prefix) || prefix.equals(className + "."));
    }

    /** Whether an array may have this as the type of its elements. */
    boolean allows(String className) {
        String element = className.replaceFirst("^\\[+L(.*);$", "$1");
        return PLAIN.matcher(element).matches() || TextType.named(element) != null || lists(element);
    }

    Class<?> load(String className) {
        if (!allows(className)) {
            throw notListed(className);
        }
        return find(className);
    }

    /** Loads a class whose name comes from this library, or has been checked. */
    Class<?> find(String className) {
        try {
            Class<?> primitive = ObjectHelper.loadSimpleType(className);
            return primitive != null ? primitive : Class.forName(className, false, loader);
        } catch (ClassNotFoundException e) {
            throw new CollectException(
                    "the class " + LogText.printable(className) + " is not on this node's class path", e);
        }
    }

    /** Also reads the JSON back, so that a value that would never return is refused while its sender still has it. */
    byte[] write(Class<?> type, Object value) {
        if (!lists(type.getName())) {
            throw notListed(type.getName());
        }
        JsonMapping mapping = Objects.requireNonNullElse(applications, builtIn);
        byte[] json;
        String lost;
        try {
            json = mapping.write(value);
            lost = FieldLoss.between(value, mapping.read(json, type));
        } catch (IOException | RuntimeException e) {
            throw notJson(type.getName(), mapping, e);
        }
        if (lost == null) {
            return json;
        }
        throw new CollectException(
                "the class " + type.getName() + " would come back without " + describe(lost)
                        + ". Let Jackson set it, or make it transient if it need not be kept. If it holds a subclass of its declared type, give that type @JsonTypeInfo");
    }

    /** Each value is read by the kind of mapper that wrote it. */
    Object read(String className, byte[] json, boolean byApplication) {
        JsonMapping mapping = byApplication ? applications : builtIn;
        if (mapping == null) {
            throw new CollectException("the class " + LogText.printable(className)
                    + " was stored through an objectMapper, and this node has none");
        }
        Class<?> type = load(className);
        Object value;
        String lost;
        try {
            value = mapping.read(json, type);
            lost = JsonLoss.between(parsers, json, mapping.write(value), value);
        } catch (IOException | RuntimeException e) {
            String field = mapping.fieldOf(e);
            throw field == null ? notJson(className, mapping, e) : noLongerTakes(className, "." + field, e);
        }
        if (lost == null) {
            return value;
        }
        throw noLongerTakes(className, lost, null);
    }

    private static CollectException noLongerTakes(String className, String path, @Nullable Exception cause) {
        return new CollectException(
                "the class " + className + " no longer takes " + describe(path)
                        + ", as it was stored. Put that back with its old type, which storedTypes must list, or give its successor @JsonAlias with the old name",
                cause);
    }

    private static String describe(String path) {
        return path.isEmpty() ? "its content" : "its field '" + LogText.printable(path.substring(1)) + "'";
    }

    private static CollectException notListed(String className) {
        return new CollectException("the class " + LogText.printable(className, 300)
                + " is in no package that storedTypes lists. Add its package to storedTypes if it is your own, or"
                + " convert the value to a map, text or bytes");
    }

    private static CollectException notJson(String className, JsonMapping mapping, Exception cause) {
        String field = mapping.fieldOf(cause);
        String fix = field == null
                ? ". Make it a record or give it a constructor without arguments"
                : " at its field '" + LogText.printable(field)
                        + "'. That needs a type that Jackson can make, from a package that storedTypes lists";
        return new CollectException(
                "Jackson cannot write and read back the class " + className + fix
                        + ", or set objectMapper to a mapper that can",
                cause);
    }

    /** Holds the class names inside the JSON to the same list. */
    private final class Guard extends PolymorphicTypeValidator.Base {
        private static final long serialVersionUID = 1L;

        @Override
        public Validity validateSubClassName(MapperConfig<?> config, JavaType baseType, String className) {
            return allows(className) ? Validity.INDETERMINATE : Validity.DENIED;
        }

        /** Jackson leaves the type arguments out of the name above, as in {@code java.util.ArrayList<x.Y>}. */
        @Override
        public Validity validateSubType(MapperConfig<?> config, JavaType baseType, JavaType type) {
            boolean allowed = allows(type.getRawClass().getName())
                    && type.getBindings().getTypeParameters().stream()
                            .allMatch(argument -> validateSubType(config, baseType, argument) == Validity.ALLOWED);
            return allowed ? Validity.ALLOWED : Validity.DENIED;
        }
    }
}
