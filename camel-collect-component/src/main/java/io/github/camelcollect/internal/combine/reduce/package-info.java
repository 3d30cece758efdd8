/**
 * {@code combine=reduce}: a fold on the JSONata engine that camel-jsonata uses. The engine does the evaluating. These
 * classes bound it, keep users' values out of its reach, and replace the functions that differ from JSONata's own.
 */
@NullMarked
package io.github.camelcollect.internal.combine.reduce;

import org.jspecify.annotations.NullMarked;
