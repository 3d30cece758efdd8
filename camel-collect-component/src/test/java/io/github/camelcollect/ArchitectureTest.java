package io.github.camelcollect;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ROOT = "io.github.camelcollect";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(ROOT);

    /** The few public types that every package may use, as they only carry data. */
    private static final DescribedPredicate<JavaClass> VOCABULARY = describe(
            "the variable, constants, options and exceptions",
            type -> type.getName()
                    .matches(
                            ROOT
                                    + "\\.(Collect\\$.*|CollectedSet.*|CollectConstants|CollectHeaders|CollectConfiguration|\\w+Exception)"));

    @ParameterizedTest(name = "{0} uses only {1}")
    @CsvSource({
        "data,      ''",
        "engine,    ''",
        "codec,     engine data",
        "store,     engine data codec",
        "combine,   engine data",
        "message,   engine data combine",
        "options,   engine data codec store combine message camel",
        "camel,       ''",
        "route.model, engine options",
        "route.plan,  engine message options route.model",
        "source,      engine message options camel route",
        "tracking,    engine message camel route source",
        "wiring,      camel route source tracking",
        "strategy,    engine data codec message options camel route.model",
        "collector,   engine data codec store message options camel route source tracking wiring",
    })
    void packagesDependOneWay(String name, String others) {
        String[] allowed = Stream.of((name + " " + others).strip().split(" +", -1))
                .map(each -> ROOT + ".internal." + each + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage(ROOT + ".internal." + name + "..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(ROOT + "..")
                        .and(DescribedPredicate.not(resideInAnyPackage(allowed).or(VOCABULARY))))
                .allowEmptyShould(true)
                .check(CLASSES);
    }

    @Test
    void theCoreKnowsNothingOfCamel() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..internal.engine..", "..internal.combine..", "..internal.data..", "..internal.store..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(CLASSES);
    }

    @Test
    void onlyOnePackageTouchesCamelsInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + ".internal.camel..", ROOT + ".internal.camel..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("org.apache.camel.impl..", "org.apache.camel.processor..")
                        .or(JavaClass.Predicates.belongToAnyOf(
                                org.apache.camel.Channel.class, org.apache.camel.spi.InternalProcessor.class)))
                .check(CLASSES);
    }

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching(ROOT + ".internal.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noTwoTopLevelTypesShareAName() {
        assertThat(CLASSES.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void theApiShowsNothingOfTheRuntime() {
        noMethods()
                .that()
                .arePublic()
                .and()
                .areDeclaredInClassesThat(describe(
                        "the API",
                        type -> type.getModifiers().contains(JavaModifier.PUBLIC)
                                && !type.getPackageName().contains(".internal")))
                .should()
                .haveRawReturnType(resideInAnyPackage(ROOT + ".internal..")
                        .and(DescribedPredicate.not(resideInAnyPackage(ROOT + ".internal.options.."))))
                .check(CLASSES);
    }

    @Test
    void everyPackageStatesItsNullness() {
        assertThat(CLASSES).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }
}
