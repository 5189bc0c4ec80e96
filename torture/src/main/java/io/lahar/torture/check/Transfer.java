package io.lahar.torture.check;

import java.time.Duration;

/** A movement of money, packed in a long because a run has many millions. */
public final class Transfer {
  public static final int ACCOUNTS = 128;
  public static final int MAX_AMOUNT = 1_000;
  public static final Duration DELAY = Duration.ofSeconds(1);
  public static final Duration RETENTION = Duration.ofSeconds(5);
  public static final long IDS_PER_MILLISECOND = 1_000_000;

  private static final int ACCOUNTS_PER_DELAYED_ONE = 16;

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

  /** Whether its payment comes only {@link #DELAY} after its debit. */
  public static boolean isDelayed(long transfer) {
    return to(transfer) % ACCOUNTS_PER_DELAYED_ONE == 0;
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
