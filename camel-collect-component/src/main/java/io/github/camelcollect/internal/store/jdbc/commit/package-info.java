/**
 * The open sets: how a rule's change to one becomes rows. The rules see a {@link
 * io.github.camelcollect.internal.store.jdbc.commit.StoredSet}, and the {@link
 * io.github.camelcollect.internal.store.jdbc.commit.Committer} applies the changes of many senders in one transaction.
 */
@NullMarked
package io.github.camelcollect.internal.store.jdbc.commit;

import org.jspecify.annotations.NullMarked;
