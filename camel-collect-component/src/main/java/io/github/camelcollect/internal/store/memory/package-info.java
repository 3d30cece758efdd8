/** Open sets on the heap. */
@NullMarked
package io.github.camelcollect.internal.store.memory;

import org.jspecify.annotations.NullMarked;
