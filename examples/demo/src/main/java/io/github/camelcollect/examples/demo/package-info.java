/** Joins two lookups for each visit in a folder, or runs a YAML route file. */
@NullMarked
package io.github.camelcollect.examples.demo;

import org.jspecify.annotations.NullMarked;
