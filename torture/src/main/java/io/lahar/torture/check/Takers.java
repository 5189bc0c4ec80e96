package io.lahar.torture.check;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;

/** The transaction that last took each transfer, in one group. */
final class Takers {
  static final long NOBODY = 0;

  private final List<long[]> byAccount;

  Takers(List<LongList> ordered) {
    byAccount = ordered.stream().map(transfers -> new long[transfers.size()]).toList();
  }

  long of(long transfer) {
    long[] takers = byAccount.get(Transfer.from(transfer));
    return Transfer.sequence(transfer) < takers.length
        ? takers[Transfer.sequence(transfer)]
        : NOBODY;
  }

  void set(long transfer, long taker) {
    byAccount.get(Transfer.from(transfer))[Transfer.sequence(transfer)] = taker;
  }
}
