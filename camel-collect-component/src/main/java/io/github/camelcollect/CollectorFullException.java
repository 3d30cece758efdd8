package io.github.camelcollect;

/** Fails a send that would pass {@code maxMemory}, {@code maxOpenSets} or {@code maxSetSize}. */
public final class CollectorFullException extends CollectException {
    private static final long serialVersionUID = 1L;

    public CollectorFullException(String message) {
        super(message);
    }

    /** The refusal of a set past {@code maxOpenSets}. */
    public static CollectorFullException tooManySets() {
        return new CollectorFullException("it already holds as many sets as maxOpenSets allows. Set a timeout so that"
                + " incomplete sets end, check that the collector's route is running, or raise maxOpenSets.");
    }
}
