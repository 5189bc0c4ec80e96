package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupOption;
import io.lahar.client.GroupSummary;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

/** Creating, describing and dropping queues and groups. */
public class AdminTest extends ClusterTest {
  @Test
  public void f1_droppingAQueueLeavesThoseWithSimilarNames() {
    List<QueueRef<String>> queues =
        Stream.of("a", "ab", "a1").map(name -> QueueRef.of(name, Codec.text())).toList();
    for (QueueRef<String> queue : queues) {
      admin.createQueue(queue);
      admin.createGroup(queue, GROUP, Routing.spread().partitions(1));
      send(queue, numbers(0, 10));
      assertThat(take(queue, BatchLimits.ofEvents(5))).isEqualTo(numbers(0, 5));
    }
    QueueRef<String> a = queues.get(0);
    connect().admin().dropQueue(a);
    assertThat(admin.listQueues()).containsSubsequence("a1", "ab").doesNotContain("a");
    assertThatThrownBy(() -> send(a, "lost"))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("'a'");

    admin.createQueue(a);
    admin.createGroup(a, GROUP, Routing.spread().partitions(1));
    assertThat(drain(a)).isEmpty();
    assertThat(drain(queues.get(1))).isEqualTo(numbers(5, 10));
    assertThat(drain(queues.get(2))).isEqualTo(numbers(5, 10));
  }

  @Test
  public void createRefusesWhatExistsAndEnsureDoesNot() {
    QueueRef<String> queue = newQueue(Routing.hash("user").partitions(4));
    assertThatThrownBy(() -> admin.createQueue(queue)).isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> admin.createGroup(queue, GROUP, Routing.spread()))
        .isInstanceOf(AlreadyExistsException.class);
    admin.ensureQueue(queue);
    admin.ensureGroup(queue, GROUP, Routing.hash("user").partitions(9));
    assertThatThrownBy(() -> admin.ensureGroup(queue, GROUP, Routing.hash("page")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("'user'", "'page'");
    assertThat(admin.listGroups(queue))
        .containsExactly(
            new GroupSummary(
                GROUP, Routing.hash("user").partitions(4), false, RetryPolicy.DEFAULT));
  }

  @Test
  public void manyClientsMayEnsureTheSameQueueAndGroupAtOnce() {
    QueueRef<String> queue = QueueRef.of(newName(), Codec.text());
    IntStream.range(0, 8)
        .mapToObj(_ ->
            CompletableFuture.runAsync(
                () -> {
                  admin.ensureQueue(queue);
                  admin.ensureGroup(queue, GROUP, Routing.spread());
                  send(queue, "event");
                },
                task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(drain(queue)).hasSize(8);
  }

  @Test
  public void aNewGroupStartsAtTheOldestKeptEventOrAtTheEnd() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, "finished");
    assertThat(drain(queue)).containsExactly("finished");
    send(queue, "kept");
    admin.createGroup(queue, "oldest", Routing.spread());
    admin.createGroup(queue, "end", Routing.spread(), GroupOption.START_AT_END);
    send(queue, "new");
    assertThat(drain(queue, "oldest")).containsExactlyInAnyOrder("kept", "new");
    assertThat(drain(queue, "end")).containsExactly("new");
  }

  @Test
  public void groupsWithDifferentKeysEachGetEveryEventInTheirOwnOrder() {
    QueueRef<String> queue = newQueue(Routing.hash("user").partitions(3));
    IntConsumer sendOne =
        i ->
            lahar.inTransaction(
                tx -> tx.enqueue(queue, Event.of("" + i).key("user", i % 7).key("page", i % 5)));
    IntStream.range(0, 40).forEach(sendOne);
    admin.createGroup(queue, "pages", Routing.hash("page").partitions(4));
    IntStream.range(40, 80).forEach(sendOne);

    Map.of(GROUP, 7, "pages", 5)
        .forEach((group, keys) -> {
          List<Integer> got = Lists.transform(drain(queue, group), Integer::valueOf);
          assertThat(got).hasSize(80).doesNotHaveDuplicates();
          got.stream()
              .collect(Collectors.groupingBy(i -> i % keys))
              .values()
              .forEach(ofKey -> assertThat(ofKey).isSorted());
        });
  }

  @Test
  public void aGroupWhoseKeyRecentEventsLackMustBeForcedAndGetsThemInPartitionZero() {
    QueueRef<String> queue = newQueue();
    lahar.inTransaction(
        tx -> numbers(0, 100).forEach(i -> tx.enqueue(queue, Event.of("keyed").key("user", i))));
    send(queue, "keyless");
    assertThatThrownBy(() -> admin.createGroup(queue, GROUP, Routing.hash("user")))
        .isInstanceOf(MissingKeyException.class)
        .hasMessageContaining("'user'");
    assertThat(admin.listGroups(queue)).isEmpty();

    admin.createGroup(queue, GROUP, Routing.hash("user"), GroupOption.FORCE);
    lahar.inTransaction(tx ->
        assertThat(tx.take(queue, GROUP))
            .hasSize(101)
            .filteredOn(event -> event.value().equals("keyless"))
            .extracting(Delivery::partition)
            .containsExactly(0));
  }

  @Test
  public void descriptionsCountTheBacklog() {
    QueueRef<String> queue = newQueue();
    send(queue, numbers(0, 30));
    assertThat(admin.describeQueue(queue).backlog()).isEqualTo(30);
    admin.createGroup(queue, GROUP, Routing.spread().partitions(3));
    admin.createGroup(queue, "other", Routing.spread());
    assertThat(take(queue, BatchLimits.ofEvents(12))).hasSize(12);

    assertThat(admin.describeQueue(queue).groups())
        .extracting(GroupDescription::backlog)
        .containsExactly(18L, 30L);
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .allMatch(partition -> partition.oldestAge().isPresent() == (partition.backlog() > 0));
    assertThat(admin.isDrained(queue, GROUP)).isFalse();
    assertThat(drain(queue)).hasSize(18);
    assertThat(admin.isDrained(queue, GROUP)).isTrue();
  }

  @Test
  public void whatTheLastGroupLeftUnfinishedIsKeptForTheNext() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, "finished");
    assertThat(drain(queue)).hasSize(1);
    send(queue, "unfinished");
    admin.dropGroup(queue, GROUP);
    admin.createGroup(queue, GROUP, Routing.spread());
    assertThat(drain(queue)).containsExactly("unfinished");
  }

  @Test
  public void unknownAndIllFormedNamesAreNamed() {
    QueueRef<String> queue = newOrderedQueue();
    for (String bad : List.of("", "a b", "../a", "-a", "å", "a\n", "a".repeat(129))) {
      assertThatThrownBy(() -> QueueRef.of(bad, Codec.text()))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("not a valid queue name");
      assertThatThrownBy(() -> admin.createGroup(queue, bad, Routing.spread()))
          .hasMessageContaining("not a valid group name");
    }
    assertThatThrownBy(() -> drain(queue, "absent"))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("'absent'");
    assertThatThrownBy(() -> admin.dropGroup(queue, "absent"))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> lahar.worker(queue, "absent").start((tx, batch) -> {}))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> admin.dropQueue(QueueRef.of("absent", Codec.text())))
        .isInstanceOf(NotFoundException.class);
  }
}
