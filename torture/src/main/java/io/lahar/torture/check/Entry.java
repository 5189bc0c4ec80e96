package io.lahar.torture.check;

/**
 * One record of a client's history.
 *
 * @param id the transaction's
 * @param sources the transactions that wrote the events and rows which it read
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too many to box.
public record Entry(Kind kind, long id, long[] values, long[] sources) {
  /** What an entry says. Work is recorded before its commit is sent, and an outcome after. */
  public enum Kind {
    /** It enqueued these transfers. */
    ORDER,
    /** It took these transfers, paid them out of their accounts, and passed them on. */
    DEBIT,
    /** It took these transfers from the second queue, and paid them in. */
    CREDIT,
    /** It took these transfers in a second group of the first queue. */
    WITNESS,
    /**
     * It took notices in the group of that routing. The values are pairs of a transfer and its
     * recipient.
     */
    BY_RANGE,
    BY_TENANT,
    BY_PLACE,
    BY_GRAPH,
    BY_TIME,

    /** It made these transfers directly between vaults, which every client fights over. */
    SWAP,
    /** It added up all the money, to this value. */
    AUDIT,
    /** A plain HBase scan, which has no transaction. */
    PLAIN_READ,
    /**
     * An attempt to rewind the witnesses to the start. It lies between its id and its first value,
     * and its second is 1 if it surely succeeded.
     */
    REWIND,
    SAID_COMMITTED,
    SAID_NOT_COMMITTED;

    public boolean isWork() {
      return this != PLAIN_READ
          && this != REWIND
          && this != SAID_COMMITTED
          && this != SAID_NOT_COMMITTED;
    }
  }

  public static Entry outcome(long id, boolean committed) {
    return new Entry(
        committed ? Kind.SAID_COMMITTED : Kind.SAID_NOT_COMMITTED, id, new long[0], new long[0]);
  }
}
