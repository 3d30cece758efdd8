package io.github.camelcollect.modes;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a test with the sets in memory, and again with them in H2. Its parameter is the option to add to the from. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@ValueSource(strings = {"", "&dataSource=#db"})
@interface InBothStores {}
