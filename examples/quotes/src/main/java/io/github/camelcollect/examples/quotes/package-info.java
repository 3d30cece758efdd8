/** Answers a REST call with the merged replies of three HTTP services, in Spring Boot. */
@NullMarked
package io.github.camelcollect.examples.quotes;

import org.jspecify.annotations.NullMarked;
