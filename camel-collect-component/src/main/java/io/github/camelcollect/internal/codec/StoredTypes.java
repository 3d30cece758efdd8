package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The application's own classes, as JSON. A name from a row is checked before any class is loaded by it. */
public final class StoredTypes {
    /** What any field of type Object may hold besides the {@link TextType}s. */
    private static final Pattern PLAIN = Pattern.compile(
            "\\[+[ZBCSIJFD]|java\\.lang\\.(Object|String|Boolean|Integer|Long|Double)"
                    + "|java\\.util\\.((Array|Linked)List|(Hash|LinkedHash|Tree)(Map|Set)|(Arrays|Collections|ImmutableCollections)\\$\\w+)");

    private static final Map<String, Class<?>> PRIMITIVES = Stream.<Class<?>>of(
                    boolean.class,
                    byte.class,
                    char.class,
                    short.class,
                    int.class,
                    long.class,
                    float.class,
                    double.class)
            .collect(Collectors.toMap(Class::getName, type -> type));

    private final List<String> prefixes;
    private final ClassLoader loader;
    private final ObjectMapper mapper;

    /** Allows the classes in these packages and in the packages below them. */
    public StoredTypes(List<String> packages, ClassLoader loader) {
        prefixes = packages.stream().map(name -> name + ".").toList();
        this.loader = loader;
        StreamReadConstraints anyLength = StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .build();
        mapper = JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(anyLength).build())
                .addModules(new JavaTimeModule(), TextType.jacksonModule())
                .addModule(new SimpleModule("ordered sets").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .typeFactory(TypeFactory.defaultInstance().withClassLoader(loader))
                .visibility(PropertyAccessor.FIELD, Visibility.ANY)
                .polymorphicTypeValidator(new Guard())
                .activateDefaultTyping(new Guard(), ObjectMapper.DefaultTyping.JAVA_LANG_OBJECT)
                .disable(MapperFeature.USE_GETTERS_AS_SETTERS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .build();
    }

    ClassLoader loader() {
        return loader;
    }

    boolean lists(String className) {
        return prefixes.stream().anyMatch(prefix -> className.startsWith(prefix) || prefix.equals(className + "."));
    }

    /** Whether an array may have this as the type of its elements. */
    boolean allows(String className) {
        String element = className.replaceFirst("^\\[+L(.*);$", "$1");
        return PRIMITIVES.containsKey(element)
                || PLAIN.matcher(element).matches()
                || TextType.named(element) != null
                || lists(element);
    }

    Class<?> load(String className) {
        if (!allows(className)) {
            throw notListed(className);
        }
        try {
            Class<?> primitive = PRIMITIVES.get(className);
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
        try {
            Set<Class<?>> given = new HashSet<>();
            Set<Class<?>> returned = new HashSet<>();
            byte[] json = writeNoting(value, given);
            byte[] again = writeNoting(mapper.readValue(json, type), returned);
            if (returned.containsAll(given) && (Arrays.equals(json, again) || valuesIn(again) >= valuesIn(json))) {
                return json;
            }
        } catch (IOException | RuntimeException e) {
            throw notJson(type.getName(), e);
        }
        throw new CollectException(
                "the class " + type.getName() + " would come back without some of its data or types. If a field"
                        + " holds a subclass of its declared type, give that type @JsonTypeInfo, or convert the value to a map");
    }

    /** Notes the class of each object, as a subclass that adds no field gives the same JSON as its parent. */
    private byte[] writeNoting(Object value, Set<Class<?>> classes) throws IOException {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        JsonGenerator noting = new JsonGeneratorDelegate(mapper.createGenerator(json)) {
            @Override
            public void writeStartObject(@Nullable Object object) throws IOException {
                if (object != null && !(object instanceof Map)) {
                    classes.add(object.getClass());
                }
                super.writeStartObject(object);
            }
        };
        try (noting) {
            mapper.writeValue(noting, value);
        }
        return json.toByteArray();
    }

    /** Only a count, since a set may come back in another order and a getter may compute its value. */
    private int valuesIn(byte[] json) throws IOException {
        int values = 0;
        try (JsonParser parser = mapper.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                values += token.isScalarValue() && token != JsonToken.VALUE_NULL ? 1 : 0;
            }
        }
        return values;
    }

    Object read(String className, byte[] json) {
        Class<?> type = load(className);
        try {
            return mapper.readValue(json, type);
        } catch (IOException e) {
            throw notJson(className, e);
        }
    }

    private static CollectException notListed(String className) {
        return new CollectException("the class " + LogText.printable(className, 300)
                + " is in no package that storedTypes lists. Add its package to storedTypes if it is your own, or"
                + " convert the value to a map, text or bytes");
    }

    private static CollectException notJson(String className, Exception cause) {
        String field = cause instanceof JsonMappingException mapping
                        && !mapping.getPath().isEmpty()
                ? mapping.getPath().get(0).getFieldName()
                : null;
        String fix = field == null
                ? ". Make it a record or give it a constructor without arguments"
                : " at its field '" + LogText.printable(field)
                        + "'. That needs a type that Jackson can make (no Optional, and"
                        + " no interface without @JsonTypeInfo), from a package that storedTypes lists";
        return new CollectException("Jackson cannot write and read back the class " + className + fix, cause);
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
