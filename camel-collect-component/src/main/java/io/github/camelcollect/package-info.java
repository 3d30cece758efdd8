/** What users touch: the {@code collect:} component, the {@code collect} variable and the exceptions. */
@NullMarked
package io.github.camelcollect;

import org.jspecify.annotations.NullMarked;
