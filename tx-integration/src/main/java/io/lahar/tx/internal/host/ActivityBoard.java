package io.lahar.tx.internal.host;

import io.lahar.tx.internal.IdSet;
import java.util.Arrays;
import java.util.List;

/**
 * When each topic last had a commit, so that idle readers need not scan to find nothing.
 *
 * <p>Topics share a fixed number of slots, and a host that has just loaded reports all as active.
 * So the board may report a commit that was not, but it never hides one.
 */
final class ActivityBoard {
  private final long[] stamps = new long[1 << 16];

  ActivityBoard(long stamp) {
    Arrays.fill(stamps, stamp);
  }

  void record(IdSet topics, long stamp) {
    for (int i = 0; i < topics.size(); i++) {
      stamps[slotOf(topics.get(i))] = stamp;
    }
  }

  List<Long> stamps(IdSet topics) {
    return topics.stream().mapToObj(topic -> stamps[slotOf(topic)]).toList();
  }

  private int slotOf(long topic) {
    return Math.floorMod(topic, stamps.length);
  }
}
