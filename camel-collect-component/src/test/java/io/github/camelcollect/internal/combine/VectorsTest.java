package io.github.camelcollect.internal.combine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.camelcollect.JoinVectors;
import io.github.camelcollect.internal.data.Json;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VectorsTest {
    static Stream<JoinVectors.Case> cases() {
        return Stream.concat(JoinVectors.all().stream(), JoinVectors.load("/jsonata.json").stream());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void givesTheRecordedAnswerAndLeavesItsInputs(JoinVectors.Case vector) throws Exception {
        String before = Json.write(vector.messages());
        vector.check(() -> Joining.run(vector));
        assertEquals(before, Json.write(vector.messages()));
    }
}
