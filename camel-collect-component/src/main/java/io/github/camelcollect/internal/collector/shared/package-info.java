/** What all the parts of a running collector use: its name, its options, its threads and its clock. */
@NullMarked
package io.github.camelcollect.internal.collector.shared;

import org.jspecify.annotations.NullMarked;
