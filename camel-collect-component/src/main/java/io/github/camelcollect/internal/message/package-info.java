/** Between Camel's messages and the engine: reads an exchange into an entry, and writes a set onto an exchange. */
@NullMarked
package io.github.camelcollect.internal.message;

import org.jspecify.annotations.NullMarked;
