package io.lahar.coordinator;

import com.google.common.collect.ImmutableSet;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A worker in a group.
 *
 * @param name what operators are shown
 * @param capacity how many batches it can work on at once, which sets its share
 * @param only the partitions that it may hold, unless it may hold any
 */
record Member(String id, String name, int capacity, @Nullable Set<Integer> only) {
  Member(String id, String name, int capacity) {
    this(id, name, capacity, null);
  }

  boolean mayHold(int partition) {
    return only == null || only.contains(partition);
  }

  void writeTo(Encoder out) {
    out.text(id)
        .text(name)
        .number(capacity)
        .optional(
            only,
            (partitions, item) ->
                item.list(partitions, (partition, element) -> element.number(partition)));
  }

  static Member readFrom(Decoder in) {
    return new Member(
        in.text(),
        in.text(),
        in.numberUpTo(Integer.MAX_VALUE),
        in.optional(only ->
            ImmutableSet.copyOf(only.list(partition -> partition.numberUpTo(Integer.MAX_VALUE)))));
  }
}
