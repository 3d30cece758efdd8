/** What must be in a context before Camel makes the component. */
@NullMarked
package io.github.camelcollect.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
