package io.lahar.torture.check;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Checks that one group gave each notice to each of its recipients once, in the order of its
 * account.
 */
final class NoticeChecker {
  private final Entry.Kind group;
  private final BiConsumer<Violations.Kind, String> report;
  private final List<LongSet> owed =
      Stream.<LongSet>generate(LongOpenHashSet::new).limit(Notice.PLAIN + 1).toList();
  private final int[][] lastSequence = new int[Notice.PLAIN + 1][Transfer.ACCOUNTS];

  NoticeChecker(Entry.Kind group, BiConsumer<Violations.Kind, String> report) {
    this.group = group;
    this.report = report;
  }

  /** The takers are the group's committed batches, in order. */
  void check(LongStream ordered, List<Entry> takers) {
    ordered
        .filter(Notice::isSentFor)
        .forEach(transfer ->
            Notice.recipientsOf(group, transfer)
                .forEach(recipient -> owed.get(recipient).add(transfer)));
    for (Entry taker : takers) {
      for (int i = 0; i < taker.values().length; i += 2) {
        checkDelivery(taker.id(), taker.values()[i], (int) taker.values()[i + 1]);
      }
    }
    for (int recipient = 0; recipient < owed.size(); recipient++) {
      for (long transfer : owed.get(recipient)) {
        report.accept(Violations.Kind.LOSS, group + " never took " + describe(transfer, recipient));
      }
    }
  }

  private void checkDelivery(long taker, long transfer, int recipient) {
    String what = group + " " + taker + " took " + describe(transfer, recipient);
    int[] last = lastSequence[recipient];
    if (!owed.get(recipient).remove(transfer)) {
      report.accept(Violations.Kind.DOUBLE, what + ", which it was not owed");
    } else if (Transfer.sequence(transfer) < last[Transfer.from(transfer)]) {
      report.accept(Violations.Kind.KEY_ORDER, what + " after " + last[Transfer.from(transfer)]);
    }
    last[Transfer.from(transfer)] = Transfer.sequence(transfer);
  }

  private static String describe(long transfer, int recipient) {
    return Transfer.describe(transfer) + " for recipient " + recipient;
  }
}
