package io.github.camelcollect.internal.data;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import io.github.camelcollect.CollectException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts values to users' classes, by Jackson. No error quotes a value. */
public final class TypedValues {
    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .without(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .with(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);

    /** A field that the class lacks is ignored, unless it is another spelling of one that would then stay empty. */
    private static final class UnknownFields extends DeserializationProblemHandler {
        private final Class<?> type;
        /** Those of the value itself, and not of one inside it. */
        private final Set<String> ignored = new HashSet<>();

        private @Nullable String misspelt;

        UnknownFields(Class<?> type) {
            this.type = type;
        }

        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context, JsonParser parser, JsonDeserializer<?> reader, Object bean, String name)
                throws IOException {
            for (Object known : Objects.requireNonNullElse(reader.getKnownPropertyNames(), List.of())) {
                if (lettersOf(known).equalsIgnoreCase(lettersOf(name))) {
                    misspelt = "it has '" + name + "' where the class has '" + known
                            + "'. Rename it, or add @JsonAlias to the class.";
                    throw JsonMappingException.from(parser, misspelt);
                }
            }
            if (reader.handledType() == type) {
                ignored.add(name);
            }
            return false;
        }

        private static String lettersOf(Object name) {
            return Bytes.withoutMark(name.toString())
                    .replace("_", "")
                    .replace("-", "")
                    .strip();
        }
    }

    private TypedValues() {}

    /** The type of a class. A collection or map holds {@code items}, if that is given. */
    public static JavaType typeOf(Class<?> type, @Nullable Class<?> items) {
        JavaType raw = Json.MAPPER.constructType(type);
        return items == null ? raw : raw.withContentType(Json.MAPPER.constructType(items));
    }

    /** Why Jackson can make no value of this class from an object, or null if it can. */
    public static @Nullable String whyNotOfObjects(Class<?> type) {
        try {
            READER.forType(type).readValue("{}");
            return null;
        } catch (InvalidDefinitionException e) {
            return e.getOriginalMessage();
        } catch (IOException needsContent) {
            return null;
        }
    }

    /**
     * The value as this type. One that has it already is not touched, and JSON text is read unless text is wanted.
     *
     * @throws CollectException if it does not fit
     */
    public static @Nullable Object convert(@Nullable Object value, JavaType type, Converter converter) {
        if (value == null
                || (type.getRawClass().isInstance(value)
                        && (type.getContentType() == null
                                || type.getContentType().isJavaLangObject()
                                || type.isArrayType()))) {
            return value;
        }
        if (type.hasRawClass(String.class)) {
            return value instanceof Number number ? Numbers.print(number) : Values.text(value, converter);
        }
        if (type.hasRawClass(byte[].class) && Bytes.isBinary(value)) {
            return Bytes.of(value);
        }
        IdentityHashMap<String, byte[]> bytesOfTexts = new IdentityHashMap<>(0);
        Object plain = Plain.copy(Values.structure(value), leaf -> scalar(Plain.scalar(leaf, converter), bytesOfTexts));
        UnknownFields unknown = new UnknownFields(type.getRawClass());
        String why = "it has none of the fields of that class. Check their names, and source.";
        try (TokenBuffer tokens = new TokenBuffer(Json.MAPPER, false)) {
            Json.MAPPER.writeValue(tokens, plain);
            Object converted =
                    READER.forType(type).withHandler(unknown).readValue(exact(tokens.asParser(), bytesOfTexts));
            if (!(plain instanceof Map<?, ?> fields)
                    || fields.isEmpty()
                    || !unknown.ignored.containsAll(fields.keySet())) {
                return converted;
            }
        } catch (IOException e) {
            why = unknown.misspelt == null ? reason(e) : unknown.misspelt;
        }
        throw new CollectException(Values.typeOf(value) + " cannot become " + type.toCanonical() + ": " + why);
    }

    /** Jackson would give text that is held as bytes in Base64, and a float with the false digits of a double. */
    private static @Nullable Object scalar(@Nullable Object value, IdentityHashMap<String, byte[]> bytesOfTexts) {
        if (value instanceof byte[] bytes && bytes.length > 0 && Bytes.asTextIfPlain(bytes) instanceof String text) {
            bytesOfTexts.put(text, bytes);
            return text;
        }
        return value instanceof Float number && Float.isFinite(number) ? new BigDecimal(number.toString()) : value;
    }

    /** Gives a field of bytes the bytes that were sent. Jackson would read 2.5 as the whole number 2, or else refuse 2.0 as well. */
    private static JsonParser exact(JsonParser parser, IdentityHashMap<String, byte[]> bytesOfTexts) {
        return new JsonParserDelegate(parser) {
            @Override
            public byte[] getBinaryValue(Base64Variant variant) throws IOException {
                byte[] sent = bytesOfTexts.get(getText());
                return sent == null ? super.getBinaryValue(variant) : sent;
            }

            @Override
            public int getValueAsInt() throws IOException {
                refuseFraction(Integer.class);
                return super.getValueAsInt();
            }

            @Override
            public long getValueAsLong() throws IOException {
                refuseFraction(Long.class);
                return super.getValueAsLong();
            }

            private void refuseFraction(Class<?> wanted) throws IOException {
                if (hasToken(JsonToken.VALUE_NUMBER_FLOAT)
                        && getDecimalValue().stripTrailingZeros().scale() > 0) {
                    throw MismatchedInputException.from(this, wanted, "a fraction");
                }
            }
        };
    }

    private static String reason(IOException failure) {
        if (failure instanceof InvalidDefinitionException undefined) {
            return "Jackson cannot make a " + undefined.getType().getRawClass().getName()
                    + ". Use a record, or a class with a constructor that Jackson can call.";
        }
        List<JsonMappingException.Reference> path =
                failure instanceof JsonMappingException mapping ? mapping.getPath() : List.of();
        String place = path.isEmpty()
                ? "it"
                : "its field "
                        + path.stream()
                                .map(step -> step.getFieldName() == null
                                        ? "[" + step.getIndex() + "]"
                                        : "." + step.getFieldName())
                                .collect(Collectors.joining())
                                .replaceFirst("^\\.", "");

        if (failure instanceof MismatchedInputException misfit
                && misfit.getOriginalMessage().contains("FAIL_ON_NULL_FOR_PRIMITIVES")) {
            return place
                    + " has no value. If it may be absent, give it a type that can be null, such as Long for long.";
        }
        if (failure instanceof ValueInstantiationException && failure.getCause() != null) {
            return place + " is refused by the constructor: "
                    + failure.getCause().getMessage();
        }
        return place + " does not fit"
                + (failure instanceof MismatchedInputException misfit && misfit.getTargetType() != null
                        ? " " + misfit.getTargetType().getSimpleName()
                        : "")
                + ".";
    }
}
