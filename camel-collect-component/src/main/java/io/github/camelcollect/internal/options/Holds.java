package io.github.camelcollect.internal.options;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says on an option's field what its value is written in, where the field's type and {@code @UriParam} do not. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Holds {
    Syntax value();

    /** Words that the option takes as well, as {@code sortBy} takes {@code arrival}. */
    String[] or() default {};
}
