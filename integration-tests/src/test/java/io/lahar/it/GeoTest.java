package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.lahar.client.BatchLimits;
import io.lahar.client.DeadLetters;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.ClusterTest;
import io.lahar.tx.RefusedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.Test;

/** Regions, coordinates, borders, and workers that serve only some regions. */
public class GeoTest extends ClusterTest {
  private static final Routing MAPPED =
      Routing.region("region", Map.of("de", 0, "fr", 0, "us", 1, "jp", 2));

  @Test
  public void anEventThatCrossesABorderComesOnceForEachPlace() {
    for (Routing routing :
        List.of(MAPPED, Routing.region("region"), Routing.region("region").partitions(1))) {
      QueueRef<String> queue = newQueue(routing.crossingTo("to"));
      send(
          queue,
          Stream.of(
              event("de").key("to", "us"),
              event("de").key("to", "fr"),
              event("jp").key("to", "jp"),
              event("us")));
      List<Delivery<String>> got = new ArrayList<>();

      for (int i = 0; i < 6; i++) {
        lahar.inTransaction(tx -> tx.take(queue, GROUP, BatchLimits.ofEvents(1)).forEach(got::add));
      }

      assertThat(drain(queue)).isEmpty();
      assertThat(got)
          .map(event -> event.value() + ">" + event.place().orElseThrow())
          .containsExactlyInAnyOrder("de>de", "de>us", "de>de", "de>fr", "jp>jp", "us>us");
      assertThat(got)
          .allMatch(
              event -> event.partition() == routing.partitionOf(event(event.place().orElseThrow())))
          .map(Delivery::deliveryId)
          .doesNotHaveDuplicates();
      assertThat(got.stream().map(Delivery::id).distinct()).hasSize(4);
    }
  }

  @Test
  public void eachPlacesDeliveryDiesAndIsReplayedByItself() {
    QueueRef<String> queue = newQueue(MAPPED.crossingTo("to"));
    send(queue, Stream.of(event("de").key("to", "fr")));
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> event.fail("planned")));
    DeadLetters<String> dead = lahar.deadLetters(queue, GROUP);
    assertThat(dead.stream())
        .map(letter -> letter.event().place().orElseThrow())
        .containsExactly("de", "fr");

    dead.replay(List.of(dead.stream().toList().getLast().id()));

    assertThat(drainDeliveries(queue))
        .map(event -> event.place().orElseThrow())
        .containsExactly("fr");
    assertThat(dead.count()).isOne();
  }

  @Test
  public void neighboursShareAPartition() {
    Routing routing = Routing.coordinates("lat", "lon");
    QueueRef<String> queue = newQueue(routing.crossingTo("toLat", "toLon"));
    Random random = new Random(1_234_567);
    int together = 0;
    Set<Integer> used = new HashSet<>();
    for (int i = 0; i < 2_000; i++) {
      double latitude = random.nextDouble(-89, 89);
      double longitude = random.nextDouble(-179, 179);
      int partition = routing.partitionOf(at(latitude, longitude));
      used.add(partition);
      together += partition == routing.partitionOf(at(latitude + 0.1, longitude + 0.1)) ? 1 : 0;
    }
    assertThat(used).hasSize(16);
    assertThat(together).isGreaterThan(1_980);

    send(queue, Stream.of(at(52.52, 13.405).key("toLat", -33.87).key("toLon", 151.21)));
    assertThat(drainDeliveries(queue))
        .extracting(event -> event.place().orElseThrow(), Delivery::partition)
        .containsExactlyInAnyOrder(
            tuple("52.52,13.405", routing.partitionOf(at(52.52, 13.405))),
            tuple("-33.87,151.21", routing.partitionOf(at(-33.87, 151.21))));
  }

  @Test
  public void aWorkerServesOnlyItsRegionsAsTheMapGrows() {
    QueueRef<String> queue = newQueue(MAPPED);
    assertThatThrownBy(() -> serve(queue, "de"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("de, fr share a partition");
    assertThatThrownBy(() -> serve(queue, "mars"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("'mars'");
    List<String> europe = serve(queue, "de", "fr");
    List<String> america = serve(queue, "us");
    send(queue, Stream.of("de", "fr", "us", "jp").map(GeoTest::event));
    await().until(() -> europe.size() == 2 && america.size() == 1);

    admin.routing(queue, GROUP).mapRegion("kr", 2);
    admin.routing(queue, GROUP).mapRegion("br", 3);
    admin.ensureGroup(queue, GROUP, MAPPED);
    send(queue, Stream.of("br", "kr", "us").map(GeoTest::event));
    await().until(() -> america.size() == 2);
    List<String> rest = serve(queue, "jp", "kr", "br");

    await().until(() -> rest.size() == 3);
    assertThat(europe).containsExactly("de", "fr");
    assertThat(america).containsExactly("us", "us");
    assertThat(rest).containsExactlyInAnyOrder("jp", "kr", "br");
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .map(partition -> partition.label().orElseThrow())
        .containsExactly("de,fr", "us", "jp,kr", "br");
  }

  @Test
  public void aResizeOfAMapKeepsEachRegionWholeAndNoPartitionEmpty() {
    QueueRef<String> queue = newQueue(MAPPED);

    admin.resizeGroup(queue, GROUP, 4);

    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .map(partition -> partition.label().orElseThrow())
        .containsExactly("de", "fr", "us", "jp");
    assertThatThrownBy(() -> admin.resizeGroup(queue, GROUP, 5))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("4 is the most");
  }

  @Test
  public void mapsThatGrowAlikeStayCoLocated() {
    List<QueueRef<String>> queues = List.of(newQueue(MAPPED), newQueue(MAPPED));
    queues.forEach(queue -> admin.routing(queue, GROUP).mapRegion("br", 3));
    queues.forEach(queue -> send(queue, Stream.of(event("br"))));

    Worker worker =
        closeLater(
            lahar
                .worker(queues.getFirst(), GROUP)
                .regions(List.of("br"))
                .startWith(queues.getLast(), GROUP, (_, _, _) -> {}));

    await().until(() -> worker.finishedEvents() == 2);
    queues.forEach(queue -> admin.routing(queue, GROUP).mapRegion("ar", 3));
    assertThatThrownBy(worker::isDrained)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("br, ar share a partition");
  }

  private List<String> serve(QueueRef<String> queue, String... regions) {
    List<String> got = new CopyOnWriteArrayList<>();
    closeLater(
        lahar
            .worker(queue, GROUP)
            .regions(List.of(regions))
            .start((tx, batch) -> tx.afterCommit(() -> got.addAll(batch.values()))));
    return got;
  }

  private static Event<String> event(String region) {
    return Event.of(region).key("region", region);
  }

  private static Event<String> at(double latitude, double longitude) {
    return Event.of("").key("lat", latitude).key("lon", longitude);
  }
}
