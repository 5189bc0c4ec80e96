package io.lahar.coordinator;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Gives each member its fair share of the partitions, to within one, with the fewest moves. */
final class Balancer {
  private Balancer() {}

  /**
   * Every member comes to the same shares, and they stay the same while the moves are made.
   *
   * @param keepFirst the partitions that their holder would rather keep, in that order
   */
  static List<String> balance(List<String> holders, List<Member> members, Set<Integer> keepFirst) {
    List<Member> choosy = members.stream().filter(member -> member.only() != null).toList();
    List<String> balanced = new ArrayList<>(holders);
    // Partitions that the same members may hold are shared among those, apart from the others.
    Multimaps.index(
            Sets.union(keepFirst, ContiguousSet.closedOpen(0, holders.size())),
            partition ->
                choosy.stream()
                    .filter(member -> member.mayHold(partition))
                    .map(Member::id)
                    .toList())
        .asMap()
        .values()
        .forEach(partitions -> share(List.copyOf(partitions), members, balanced));
    return List.copyOf(balanced);
  }

  private static void share(List<Integer> partitions, List<Member> members, List<String> holders) {
    Multiset<String> room =
        quotas(
            partitions.stream().map(holders::get).toList(),
            members.stream().filter(member -> member.mayHold(partitions.getFirst())).toList());
    Set<Integer> free = new TreeSet<>();
    for (int partition : partitions) {
      if (!room.remove(holders.get(partition))) {
        free.add(partition);
      }
    }
    Iterator<String> takers = room.iterator();
    free.forEach(
        partition -> holders.set(partition, takers.hasNext() ? takers.next() : Assignment.NOBODY));
  }

  private static Multiset<String> quotas(List<String> holders, List<Member> members) {
    Multiset<String> quotas = TreeMultiset.create();
    long capacity = members.stream().mapToLong(Member::capacity).sum();
    if (capacity == 0) {
      return quotas;
    }
    long partitions = holders.size();
    members.forEach(m -> quotas.add(m.id(), (int) (partitions * m.capacity() / capacity)));

    // What rounding left over goes first to those who would otherwise have to give one up.
    Multiset<String> held = HashMultiset.create(holders);
    ToLongFunction<Member> remainder = member -> partitions * member.capacity() % capacity;
    List<Member> roundedUp =
        members.stream()
            .filter(member -> remainder.applyAsLong(member) > 0)
            .sorted(
                Comparator.comparing((Member m) -> held.count(m.id()) > quotas.count(m.id()))
                    .thenComparingLong(remainder)
                    .reversed())
            .limit(partitions - quotas.size())
            .toList();
    roundedUp.forEach(member -> quotas.add(member.id()));
    return quotas;
  }
}
