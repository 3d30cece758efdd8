/** Writes a set onto an exchange: its result, its headers, the variable {@code collect}, and a caller's reply. */
@NullMarked
package io.github.camelcollect.internal.message.result;

import org.jspecify.annotations.NullMarked;
