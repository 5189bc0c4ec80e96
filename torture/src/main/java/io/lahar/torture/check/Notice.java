package io.lahar.torture.check;

import java.util.stream.IntStream;

/** A sample of the transfers goes to a third queue, which has a group of each routing. */
public final class Notice {
  public static final int REGIONS = 8;
  public static final int SUBSCRIBERS = 3;

  /** The recipient of a delivery that is for no place or subscriber. */
  public static final int PLAIN = REGIONS;

  /** Half the accounts are this tenant's. */
  public static final int HEAVY_TENANT = 0;

  private static final int ONE_TRANSFER_IN = 16;
  private static final int TENANTS = 16;

  private Notice() {}

  public static boolean isSentFor(long transfer) {
    return Transfer.sequence(transfer) % ONE_TRANSFER_IN
        == Transfer.from(transfer) % ONE_TRANSFER_IN;
  }

  public static int regionOf(int account) {
    return account % REGIONS;
  }

  public static int tenantOf(int account) {
    return account < Transfer.ACCOUNTS / 2 ? HEAVY_TENANT : 1 + account % TENANTS;
  }

  /** The regions or the subscribers, by their numbers, that a group owes the notice to. */
  static IntStream recipientsOf(Entry.Kind group, long transfer) {
    return switch (group) {
      case BY_PLACE ->
          IntStream.of(regionOf(Transfer.from(transfer)), regionOf(Transfer.to(transfer)))
              .distinct();
      case BY_GRAPH -> IntStream.concat(IntStream.of(PLAIN), IntStream.range(0, SUBSCRIBERS));
      default -> IntStream.of(PLAIN);
    };
  }
}
