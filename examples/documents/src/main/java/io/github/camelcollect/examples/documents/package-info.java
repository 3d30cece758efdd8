/** Reads each page with one of two extractors, and matches its lines with their scores. */
@NullMarked
package io.github.camelcollect.examples.documents;

import org.jspecify.annotations.NullMarked;
