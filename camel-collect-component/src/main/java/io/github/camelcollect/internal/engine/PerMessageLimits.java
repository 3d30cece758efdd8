package io.github.camelcollect.internal.engine;

/**
 * What ends a set, where its messages say so, as with {@code count=header.n}. Times are in microseconds, and 0 turns one
 * off. Each may be {@link #UNSAID}.
 *
 * @param lifetime the {@code window} of a batch, or else the {@code deadline}
 */
public record PerMessageLimits(long count, long timeout, long lifetime) {
    public static final long UNSAID = -1;
    public static final PerMessageLimits NONE = new PerMessageLimits(UNSAID, UNSAID, UNSAID);

    /** These terms, with what a later message says in their place. */
    public PerMessageLimits then(PerMessageLimits later) {
        return new PerMessageLimits(or(later.count, count), or(later.timeout, timeout), or(later.lifetime, lifetime));
    }

    public static long or(long said, long otherwise) {
        return said == UNSAID ? otherwise : said;
    }
}
