package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.lahar.client.Event;
import io.lahar.client.GroupOption;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueFullException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import org.junit.Test;

public class BacklogLimitTest extends ClusterTest {
  @Test
  public void producersAreRefusedUntilTheSlowestGroupCatchesUp() {
    QueueRef<String> queue = newOrderedQueue();
    admin.createGroup(queue, "slow", Routing.spread());
    admin.limitBacklog(queue, 10);
    send(queue, numbers(0, 9));
    send(queue, "9");

    await().until(() -> isFull(queue));
    assertThat(drain(queue)).isEqualTo(numbers(0, 10));
    assertThatThrownBy(() -> send(queue, "refused"))
        .isInstanceOf(QueueFullException.class)
        .hasMessageContainingAll(queue.name(), "10 events");
    assertThat(admin.describeQueue(queue).spaceHeldBy()).hasValue("slow");

    lahar.inTransaction(tx -> {
      assertThat(tx.take(queue, "slow").size()).isEqualTo(10);
      tx.enqueue(queue, Event.of("from its own consumer"));
    });
    await().until(() -> !isFull(queue));
    assertThat(drain(queue)).containsExactly("from its own consumer");
  }

  @Test
  public void aLimitCountsWhatIsKeptForTheFirstGroup() {
    QueueRef<String> queue = newQueue();
    send(queue, numbers(0, 5));

    admin.limitBacklog(queue, 5);
    assertThat(isFull(queue)).isTrue();
    admin.createGroup(queue, GROUP, Routing.spread(), GroupOption.START_AT_END);
    await().until(() -> !isFull(queue));

    send(queue, numbers(0, 5));
    await().until(() -> isFull(queue));
    admin.removeBacklogLimit(queue);
    assertThat(isFull(queue)).isFalse();
    assertThatThrownBy(() -> admin.limitBacklog(queue, 0)).hasMessageContaining("1 or more");
  }

  private boolean isFull(QueueRef<String> queue) {
    try (ManualTransaction tx = lahar.begin()) {
      return catchThrowable(() -> tx.enqueue(queue, Event.of("never committed")))
          instanceof QueueFullException;
    }
  }

  @Test
  public void aFirstGroupThatStartsAtTheEndOpensAFullQueue() {
    QueueRef<String> queue = newQueue();
    send(queue, "kept");
    admin.limitBacklog(queue, 1);
    admin.createGroup(queue, GROUP, Routing.spread(), GroupOption.START_AT_END);
    await().ignoreException(QueueFullException.class).untilAsserted(() -> send(queue, "new"));
  }
}
