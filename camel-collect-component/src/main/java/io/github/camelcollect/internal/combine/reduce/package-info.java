/**
 * {@code combine=reduce}: a fold on the JSONata engine that camel-jsonata uses. The engine does the evaluating. These
 * classes give it limits and copies of the values, and correct it where it breaks a promise of shapes.md or gives
 * another answer than Node-RED. The test resources {@code jsonata.json} and {@code join.json} hold those answers.
 */
@NullMarked
package io.github.camelcollect.internal.combine.reduce;

import org.jspecify.annotations.NullMarked;
