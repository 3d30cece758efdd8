package io.github.camelcollect.internal.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A value reads as Jackson would write it, so that it meets the same value from JSON. */
class TextOfValuesTest {
    record Sku(@JsonValue String code) {}

    record Cents(@JsonValue long amount) {}

    record Tags(@JsonValue List<String> names) {}

    enum State {
        @JsonProperty("in-stock")
        IN_STOCK,
        SOLD {
            @Override
            public String toString() {
                return "gone";
            }
        }
    }

    record Line(Sku sku, Cents price, Tags tags, State state) {}

    static Stream<Arguments> values() {
        return Stream.of(
                arguments(new Sku("A-1"), "A-1"),
                arguments(new Cents(7), "7"),
                arguments(State.IN_STOCK, "in-stock"),
                arguments(State.SOLD, "SOLD"),
                arguments(LocalTime.of(10, 0), "10:00:00"),
                arguments(LocalDateTime.of(2024, 1, 2, 10, 0), "2024-01-02T10:00:00"),
                arguments(OffsetDateTime.parse("2024-01-02T10:00+01:00"), "2024-01-02T10:00:00+01:00"),
                arguments(ZonedDateTime.parse("2024-01-02T10:00+01:00[Europe/Paris]"), "2024-01-02T10:00:00+01:00"),
                arguments(Timestamp.from(Instant.parse("2024-01-02T10:00:00Z")), "2024-01-02T10:00:00Z"));
    }

    @ParameterizedTest
    @MethodSource("values")
    void asAKey(Object value, String text) {
        assertThat(Values.text(value, Converter.NONE)).isEqualTo(text);
    }

    @Test
    void insideARecord() {
        assertThat(Json.write(new Line(new Sku("A-1"), new Cents(7), new Tags(List.of("new")), State.IN_STOCK)))
                .isEqualTo("{\"sku\":\"A-1\",\"price\":7,\"tags\":[\"new\"],\"state\":\"in-stock\"}");
    }
}
