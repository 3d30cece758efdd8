package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.camelcollect.internal.data.Classes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A Jackson mapper of either major version. Each has a class of its own, since Jackson 3 may be absent. */
interface JsonMapping {
    byte[] write(Object value) throws IOException;

    /** Lets properties be unknown or missing. {@link FieldLoss} and {@link JsonLoss} find those that matter. */
    Object read(byte[] json, Class<?> type) throws IOException;

    /** The field of the outermost object at which Jackson failed, if it says. */
    @Nullable
    String fieldOf(Exception failure);

    /** Null if this is no mapper. */
    static @Nullable JsonMapping of(Object mapper) {
        if (mapper instanceof ObjectMapper jackson2) {
            return new Jackson2(jackson2);
        }
        boolean jackson3 = Classes.isAny(mapper.getClass(), List.of("tools.jackson.databind.ObjectMapper"));
        return jackson3 ? new Jackson3(mapper) : null;
    }

    record Jackson2(ObjectMapper mapper) implements JsonMapping {
        @Override
        public byte[] write(Object value) throws IOException {
            return mapper.writeValueAsBytes(value);
        }

        @Override
        public Object read(byte[] json, Class<?> type) throws IOException {
            return mapper.readerFor(type)
                    .without(
                            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .readValue(json);
        }

        @Override
        public @Nullable String fieldOf(Exception failure) {
            return failure instanceof JsonMappingException mapping
                            && !mapping.getPath().isEmpty()
                    ? mapping.getPath().get(0).getFieldName()
                    : null;
        }
    }

    final class Jackson3 implements JsonMapping {
        private final tools.jackson.databind.ObjectMapper mapper;

        Jackson3(Object mapper) {
            this.mapper = (tools.jackson.databind.ObjectMapper) mapper;
        }

        static Object nodeOf(List<?> box) {
            tools.jackson.databind.JsonNode array =
                    tools.jackson.databind.json.JsonMapper.shared().valueToTree(box);
            return array.get(0);
        }

        @Override
        public byte[] write(Object value) {
            return mapper.writeValueAsBytes(value);
        }

        @Override
        public Object read(byte[] json, Class<?> type) {
            return mapper.readerFor(type)
                    .without(
                            tools.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                            tools.jackson.databind.DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .readValue(json);
        }

        @Override
        public @Nullable String fieldOf(Exception failure) {
            return failure instanceof JacksonException mapping
                            && !mapping.getPath().isEmpty()
                    ? mapping.getPath().get(0).getPropertyName()
                    : null;
        }
    }
}
