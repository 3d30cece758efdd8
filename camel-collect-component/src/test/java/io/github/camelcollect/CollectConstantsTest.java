package io.github.camelcollect;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.camelcollect.internal.engine.CompletedBy;
import io.github.camelcollect.internal.engine.DiscardReason;
import io.github.camelcollect.internal.engine.Named;
import io.github.camelcollect.internal.engine.Status;
import java.lang.reflect.Field;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CollectConstantsTest {
    @Test
    void everyStatusAndReasonHasItsConstant() throws Exception {
        assertConstants("STATUS_", Status.values());
        assertConstants(
                "COMPLETED_BY_",
                EnumSet.complementOf(EnumSet.of(CompletedBy.MEMORY)).toArray(Named[]::new));
        assertThat(CompletedBy.MEMORY.label()).isEqualTo(CollectConstants.COMPLETED_BY_BYTES);
        assertConstants("DISCARD_", DiscardReason.values());
    }

    @Test
    void theStrategiesShowNothingOfTheirImplementation() {
        for (Class<?> type : List.of(CollectStrategy.class, CollectStrategyBean.class, CollectedSet.class)) {
            assertThat(type.getMethods())
                    .allSatisfy(method -> assertThat(Stream.concat(
                                    Stream.of(method.getReturnType()), Stream.of(method.getParameterTypes())))
                            .noneMatch(used -> used.getName().contains(".internal.")));
        }
    }

    private static void assertConstants(String prefix, Named[] words) throws Exception {
        for (Named word : words) {
            assertThat(CollectConstants.class.getField(prefix + word.name()).get(null))
                    .isEqualTo(word.label());
        }
        assertThat(CollectConstants.class.getFields())
                .extracting(Field::getName)
                .filteredOn(name -> name.startsWith(prefix))
                .hasSameSizeAs(words);
    }
}
