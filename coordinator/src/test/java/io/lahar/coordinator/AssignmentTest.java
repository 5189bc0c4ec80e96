package io.lahar.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.Test;

/** Random joins and leaves, in which each member makes only its own moves, in any order. */
public class AssignmentTest {
  @Test
  public void membersSettleOnFairSharesAndMoveNoMoreThanThatTakes() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Assignment assignment = Assignment.NONE.in(new Shape(1, 1 + random.nextInt(40)));
      for (int change = 0; change < 12; change++) {
        Assignment before =
            random.nextInt(3) == 0
                ? withoutOne(assignment, random)
                : assignment.with(
                    new Member("m" + random.nextInt(8), "name", random.nextInt(5), 0, null));
        List<Integer> moves = new ArrayList<>();
        assignment = settle(before, random, moves);

        assertFair(assignment);
        assertThat(moves).as("seed %s", seed).doesNotHaveDuplicates();
        assertThat(movesBetweenMembers(before, moves))
            .as("seed %s", seed)
            .isEqualTo(fewestPossibleMoves(before));
        assertThat(Assignment.decode(assignment.encode())).isEqualTo(assignment);
      }
    }
  }

  @Test
  public void aHolderGivesUpWhatItHasHeldLeastLong() {
    Assignment two =
        new Assignment(
            1,
            List.of(new Member("a", "a", 1, 0, null), new Member("b", "b", 1, 0, null)),
            List.of("a", "a", "a", "b"));
    assertThat(two.balanced(ImmutableSet.of(2, 1, 0)).holders())
        .containsExactly("b", "a", "a", "b");
  }

  @Test
  public void aMemberHoldsOnlyWhatItMayAndSharesThatWithTheOthers() {
    Member europe = new Member("a", "a", 1, 0, Set.of(0, 1));
    Assignment alone = Assignment.NONE.in(new Shape(1, 4)).with(europe).balanced(Set.of());
    assertThat(alone.holders()).containsExactly("a", "a", Assignment.NOBODY, Assignment.NOBODY);

    Assignment shared = alone.with(new Member("b", "b", 1, 0, null)).balanced(Set.of());
    assertThat(shared.holders()).containsExactly("a", "b", "b", "b");
    assertThat(Assignment.decode(shared.encode())).isEqualTo(shared);
    assertThat(shared.with(new Member("a", "a", 1, 0, Set.of())).balanced(Set.of()).holders())
        .containsOnly("b");
  }

  private static Assignment withoutOne(Assignment assignment, Random random) {
    String gone = "m" + random.nextInt(8);
    return assignment.among(
        assignment.members().stream()
            .map(Member::id)
            .filter(id -> !id.equals(gone))
            .collect(Collectors.toSet()));
  }

  private static Assignment settle(Assignment start, Random random, List<Integer> moves) {
    Assignment current = start;
    while (!current.equals(current.balanced(Set.of()))) {
      String member = current.members().get(random.nextInt(current.members().size())).id();
      List<Integer> preference = new ArrayList<>(current.heldBy(member));
      Collections.shuffle(preference, random);
      Assignment goal = current.balanced(new LinkedHashSet<>(preference));
      Set<Integer> idle =
          Sets.difference(current.heldBy(member), goal.heldBy(member)).stream()
              .filter(p -> random.nextBoolean())
              .collect(Collectors.toSet());
      Assignment next = current.towards(goal, idle);
      for (int partition = 0; partition < next.holders().size(); partition++) {
        if (!next.holders().get(partition).equals(current.holders().get(partition))) {
          moves.add(partition);
        }
      }
      current = next;
    }
    return current;
  }

  private static void assertFair(Assignment assignment) {
    for (Member member : assignment.members()) {
      assertThat(Math.abs(assignment.heldBy(member.id()).size() - shareOf(member, assignment)))
          .isLessThan(1);
    }
    if (assignment.members().stream().anyMatch(member -> member.capacity() > 0)) {
      assertThat(assignment.holders()).doesNotContain(Assignment.NOBODY);
    }
  }

  private static long movesBetweenMembers(Assignment before, List<Integer> moves) {
    return moves.stream()
        .filter(partition -> !before.holders().get(partition).equals(Assignment.NOBODY))
        .count();
  }

  /** Tries every way of rounding the shares. */
  private static long fewestPossibleMoves(Assignment before) {
    List<List<Integer>> choices =
        before.members().stream()
            .map(member -> shareOf(member, before))
            .map(share -> ImmutableSet.of((int) Math.floor(share), (int) Math.ceil(share)).asList())
            .collect(Collectors.toList());
    boolean anyCapacity = before.members().stream().anyMatch(member -> member.capacity() > 0);
    return Lists.cartesianProduct(choices).stream()
        .filter(quotas ->
            !anyCapacity
                || quotas.stream().mapToInt(quota -> quota).sum() == before.holders().size())
        .mapToLong(quotas ->
            Streams.zip(
                    before.members().stream(),
                    quotas.stream(),
                    (member, quota) -> Math.max(0, before.heldBy(member.id()).size() - quota))
                .mapToInt(surplus -> surplus)
                .sum())
        .min()
        .orElseThrow();
  }

  private static double shareOf(Member member, Assignment assignment) {
    int capacity = assignment.members().stream().mapToInt(Member::capacity).sum();
    return capacity == 0
        ? 0
        : (double) (assignment.holders().size() * member.capacity()) / capacity;
  }
}
