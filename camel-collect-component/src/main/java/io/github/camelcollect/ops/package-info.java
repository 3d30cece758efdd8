/** What an operator can see of the collectors and do to them. Start with {@link io.github.camelcollect.ops.Operations}. */
@NullMarked
package io.github.camelcollect.ops;

import org.jspecify.annotations.NullMarked;
