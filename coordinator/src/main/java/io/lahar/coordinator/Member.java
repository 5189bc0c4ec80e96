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
 * @param duty what it takes from a partition. Only members with the same one can share a group.
 * @param only the partitions that it may hold, unless it may hold any
 */
record Member(String id, String name, int capacity, long duty, @Nullable Set<Integer> only) {
  boolean shutsOut(String otherId, long otherDuty) {
    return capacity > 0 && duty != otherDuty && !id.equals(otherId);
  }

  boolean mayHold(int partition) {
    return only == null || only.contains(partition);
  }

  void writeTo(Encoder out) {
    out.text(id)
        .text(name)
        .number(capacity)
        .number(duty)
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
        in.number(),
        in.optional(only ->
            ImmutableSet.copyOf(only.list(partition -> partition.numberUpTo(Integer.MAX_VALUE)))));
  }
}
