/** Where open sets live. A store does the locking, the timing and the keeping; the engine's rules do the rest. */
@NullMarked
package io.github.camelcollect.internal.store;

import org.jspecify.annotations.NullMarked;
