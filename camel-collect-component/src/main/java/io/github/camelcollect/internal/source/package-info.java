/**
 * Keeps a consumer from acknowledging a message while a collector still holds something of it. Take this route:
 *
 * <pre>{@code from("file:in").split(body().tokenize("\n")).to("seda:rows");   from("seda:rows").to("collect:rows");}</pre>
 *
 * <ol>
 *   <li>{@code HeldFiles} takes the file's on-completion off the exchange, and puts an {@code ExchangeAcknowledgement} in
 *       its place, which every copy of the exchange inherits. Its first user is the exchange.
 *   <li>{@code QueuedCopies} makes each row a user for as long as it is in the queue and its route.
 *   <li>The collector makes each message that it keeps a user, and then the exchange of its set.
 *   <li>When the last user is done the on-completion runs, as a failure if any of them failed.
 * </ol>
 *
 * <p>Only sources that are known not to give a message again meanwhile are held back: files, Kafka and stored sets. The package
 * {@code check} refuses the others where a set in memory could lose their messages. Before a stored collector, {@code QueueWait}
 * has them wait for their queued copies.
 */
@NullMarked
package io.github.camelcollect.internal.source;

import org.jspecify.annotations.NullMarked;
