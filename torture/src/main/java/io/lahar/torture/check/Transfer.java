package io.lahar.torture.check;

/** A movement of money, packed in a long because a run has many millions. */
public final class Transfer {
  public static final int ACCOUNTS = 128;
  public static final int MAX_AMOUNT = 1_000;

  private Transfer() {}

  /** The sequence counts the transfers from one account, from zero. */
  public static long of(int from, int to, int amount, int sequence) {
    return (long) from << 56 | (long) to << 48 | (long) amount << 32 | sequence;
  }

  public static int from(long transfer) {
    return (int) (transfer >>> 56);
  }

  public static int to(long transfer) {
    return (int) (transfer >>> 48) & 0xFF;
  }

  public static int amount(long transfer) {
    return (int) (transfer >>> 32) & 0xFFFF;
  }

  public static int sequence(long transfer) {
    return (int) transfer;
  }

  static String describe(long transfer) {
    return "transfer "
        + sequence(transfer)
        + " from account "
        + from(transfer)
        + " to "
        + to(transfer);
  }
}
