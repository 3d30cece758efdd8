/** The options as fields, from whose Javadoc the catalog, Spring Boot's metadata and the option reference are made. */
@NullMarked
package io.github.camelcollect.internal.options.beans;

import org.jspecify.annotations.NullMarked;
