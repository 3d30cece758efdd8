package io.github.camelcollect.internal.route.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.github.camelcollect.Routes;
import java.util.ArrayList;
import java.util.List;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.StepDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StepKindsTest {
    @RegisterExtension
    final Routes routes = new Routes();

    @Test
    void everyStepOfThisCamelIsClassified() throws Exception {
        List<String> unlisted = new ArrayList<>();
        int steps = 0;
        for (JavaClass type : new ClassFileImporter().importPackages("org.apache.camel.model")) {
            if (type.isAssignableTo(ProcessorDefinition.class)
                    && type.isTopLevelClass()
                    && type.isAnnotatedWith("jakarta.xml.bind.annotation.XmlRootElement")) {
                ProcessorDefinition<?> step =
                        (ProcessorDefinition<?>) type.reflect().getConstructor().newInstance();
                steps++;
                if (!StepKinds.isListed(step)) {
                    unlisted.add(step.getShortName());
                }
            }
        }

        assertThat(steps).isGreaterThan(60);
        assertThat(unlisted).as("steps to add to StepKinds").isEmpty();
    }

    /** A step of a later Camel, which is built as a {@code step} is. */
    static final class Newer extends StepDefinition {
        @Override
        public String getShortName() {
            return "newer";
        }
    }

    @Test
    void whatComesOutOfAnUnknownStepIsTaken() throws Exception {
        routes.start(r -> {
            Newer newer = new Newer();
            r.from("direct:start").to("collect:x").addOutput(newer);
            newer.setBody(r.constant("b")).to("collect:x");
            r.from("collect:x").process(routes.out);
        });

        routes.send("direct:start", "a");

        assertThat(StepKinds.of(new Newer())).isEqualTo(Step.Kind.OPAQUE);
        assertThat(routes.out.nextBody()).isEqualTo(List.of("a", "b"));
    }
}
