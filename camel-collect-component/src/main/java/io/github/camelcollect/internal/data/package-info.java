/** Reads users' values, in whatever form they come, as maps, lists and text. Nothing here changes one or knows Camel. */
@NullMarked
package io.github.camelcollect.internal.data;

import org.jspecify.annotations.NullMarked;
