/** Reads the options that users give into what the engine, the shapes and the messages need, and refuses bad ones. */
@NullMarked
package io.github.camelcollect.internal.options;

import org.jspecify.annotations.NullMarked;
