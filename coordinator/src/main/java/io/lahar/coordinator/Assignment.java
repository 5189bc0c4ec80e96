package io.lahar.coordinator;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Who holds each partition of a group. A partition changes hands in one step, which only its holder
 * may take for as long as it lives.
 *
 * @param members in the order of their ids
 * @param holders for each partition, a member's id or {@link #NOBODY}
 */
record Assignment(long generation, List<Member> members, List<String> holders) {
  static final String NOBODY = "";
  static final Assignment NONE = new Assignment(0, List.of(), List.of());
  private static final int VERSION = 1;

  /** Takes out the members that have died, and leaves their partitions to nobody. */
  Assignment among(Set<String> alive) {
    return new Assignment(
        generation,
        members.stream().filter(member -> alive.contains(member.id())).toList(),
        holders.stream().map(holder -> alive.contains(holder) ? holder : NOBODY).toList());
  }

  /** Adds a member, or updates it. */
  Assignment with(Member self) {
    List<Member> changed =
        Stream.concat(
                members.stream().filter(other -> !other.id().equals(self.id())), Stream.of(self))
            .sorted(Comparator.comparing(Member::id))
            .toList();
    return new Assignment(generation, changed, holders);
  }

  /** A resize changes every partition's bounds, so nobody holds the new ones yet. */
  Assignment in(Shape shape) {
    return shape.generation() == generation
        ? this
        : new Assignment(
            shape.generation(), members, Collections.nCopies(shape.partitions(), NOBODY));
  }

  Assignment vacated() {
    return new Assignment(generation, members, Collections.nCopies(holders.size(), NOBODY));
  }

  Assignment balanced(Set<Integer> keepFirst) {
    return new Assignment(generation, members, Balancer.balance(holders, members, keepFirst));
  }

  /**
   * Moves the free partitions, and those that their holder has let go, to where the goal has them.
   */
  Assignment towards(Assignment goal, Set<Integer> released) {
    List<String> moved = new ArrayList<>(holders);
    Sets.union(heldBy(NOBODY), released).forEach(p -> moved.set(p, goal.holders.get(p)));
    return new Assignment(generation, members, List.copyOf(moved));
  }

  Set<Integer> heldBy(String id) {
    return IntStream.range(0, holders.size())
        .filter(partition -> holders.get(partition).equals(id))
        .boxed()
        .collect(ImmutableSet.toImmutableSet());
  }

  byte[] encode() {
    List<String> ids = idsOf(members);
    return Encoder.ofVersion(VERSION)
        .number(generation)
        .list(members, Member::writeTo)
        .list(holders, (holder, out) -> out.number(ids.indexOf(holder)))
        .finish();
  }

  static Assignment decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("assignment of partitions", VERSION, bytes);
    long generation = in.number();
    List<Member> members = in.list(Member::readFrom);
    List<String> ids = idsOf(members);
    return new Assignment(
        generation, members, in.list(holder -> ids.get(holder.numberUpTo(members.size()))));
  }

  private static List<String> idsOf(List<Member> members) {
    return Stream.concat(Stream.of(NOBODY), members.stream().map(Member::id)).toList();
  }
}
