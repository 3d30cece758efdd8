/** Keeps the plan, the collectors' layouts and the hooks up to date as routes are added, removed and reloaded. */
@NullMarked
package io.github.camelcollect.internal.wiring;

import org.jspecify.annotations.NullMarked;
