package io.github.camelcollect.examples.readings;

import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads any text but "garbled". */
public final class Strict extends StringDeserializer {
    static final String OPTION = "&valueDeserializer=" + Strict.class.getName();

    @Override
    public String deserialize(String topic, Headers headers, ByteBuffer data) {
        String text = super.deserialize(topic, headers, data);
        if (text.equals("garbled")) {
            throw new SerializationException("garbled");
        }
        return text;
    }
}
