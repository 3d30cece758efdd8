/** Connects the component to Spring Boot: its properties, its actuator and its meter registry. */
@NullMarked
package io.github.camelcollect.boot;

import org.jspecify.annotations.NullMarked;
