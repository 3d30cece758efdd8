/** Splits orders into lines, prices them in parallel, and rejoins both levels. */
@NullMarked
package io.github.camelcollect.examples.orders;

import org.jspecify.annotations.NullMarked;
