package io.lahar.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.lahar.storage.graph.SubscriptionEditor;
import io.lahar.storage.graph.Subscriptions;
import io.lahar.storage.keyspace.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** The tree of subscribers, on tables in memory. */
public class SubscriptionsTest {
  private static final long QUEUE = 7;

  private final World world = new World(1, Shortcut.NONE);

  @Test
  public void aWalkMeetsEachSteadySubscriberOnceWhileOthersComeAndGo() {
    Set<String> steady = names("steady", 3_000);
    set("star", steady, true);
    set("sta", names("other", 10), true);
    set("star\0", names("other", 10), true);

    Multiset<String> met = HashMultiset.create();
    int steps = 0;
    for (Point next = Subscriptions.START; next != null; steps++) {
      Subscriptions.Step step = walk("star", next, 100);
      assertThat(step.subscribers()).hasSizeLessThan(100 + 256);
      met.addAll(step.subscribers());
      next = step.next();
      set("star", names("late" + steps + "-", steps < 8 ? 1_000 : 0), true);
      set("star", names("late" + (steps - 2) + "-", 300), false);
    }

    assertThat(met.elementSet())
        .containsAll(steady)
        .hasSize(met.size())
        .noneMatch(name -> name.startsWith("other"));
    assertThat(steps).isGreaterThan(10);
  }

  @Test
  public void aStepMayEndOnAPageThatHasSplit() {
    Set<String> all = names("fan", 6_000);
    set("star", all, true);

    List<String> met = new ArrayList<>();
    for (Point next = Subscriptions.START; next != null; ) {
      Subscriptions.Step step = walk("star", next, 1);
      met.addAll(step.subscribers());
      next = step.next();
    }

    assertThat(met).hasSize(all.size());
    assertThat(Set.copyOf(met)).isEqualTo(all);
  }

  @Test
  public void theLastChangeToASubscriptionCounts() {
    ModelTransaction tx = world.begin();
    SubscriptionEditor editor = new SubscriptionEditor(tx, QUEUE);
    editor.set("star", "ann", true);
    editor.set("star", "bob", true);
    editor.set("star", "bob", true);
    editor.set("star", "ann", false);
    editor.set("star", "nobody", false);
    editor.flush();
    tx.commit();

    assertThat(walk("star", Subscriptions.START, 1))
        .isEqualTo(new Subscriptions.Step(List.of("bob"), null));
  }

  private void set(String object, Set<String> subscribers, boolean subscribed) {
    ModelTransaction tx = world.begin();
    SubscriptionEditor editor = new SubscriptionEditor(tx, QUEUE);
    subscribers.forEach(name -> editor.set(object, name, subscribed));
    editor.flush();
    assertThat(tx.commit()).isTrue();
  }

  private Subscriptions.Step walk(String object, Point from, int enough) {
    ModelTransaction tx = world.begin();
    tx.commit();
    return new Subscriptions(tx, QUEUE).walk(Bytes.toBytes(object), from, enough, Stream.of());
  }

  private static Set<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.toSet());
  }
}
