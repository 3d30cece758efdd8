/** What a held message ties up: bytes of the budget, files, and the acknowledgement and position of its source. */
@NullMarked
package io.github.camelcollect.internal.engine.holding;

import org.jspecify.annotations.NullMarked;
