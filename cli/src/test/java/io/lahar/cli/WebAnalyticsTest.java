package io.lahar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Worker;
import io.lahar.examples.analytics.PageView;
import io.lahar.examples.analytics.Summary;
import io.lahar.examples.analytics.WebAnalytics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** The web-analytics example, against figures that are counted exactly. */
public class WebAnalyticsTest extends CommandTest {
  private static final int VIEWS_PER_ROUND = 20_000;

  private final WebAnalytics analytics =
      new WebAnalytics(QueueRef.of(queue, Codec.json(PageView.class)), TableName.valueOf(queue));
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<PageView> sent = new ArrayList<>();
  private LaharClient lahar;

  @Before
  public void setUp() throws IOException {
    try (Connection connection = ConnectionFactory.createConnection(configuration());
        Admin tables = connection.getAdmin()) {
      tables.createTable(
          TableDescriptorBuilder.newBuilder(analytics.table())
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(WebAnalytics.FAMILY))
              .build());
    }
    lahar = LaharClient.connect(configuration());
    analytics.setUp(lahar.admin());
  }

  // Other tests list the enabled tables of the cluster that all share.
  @After
  public void tearDown() {
    lahar.admin().disableTable(analytics.table());
    lahar.close();
  }

  @Test
  public void aFewViewsAreReportedExactly() {
    assertThat(report()).isEqualTo(new Summary(0, 0, List.of(), OptionalLong.empty()));

    send(
        List.of(
            new PageView("ann", "/", 10),
            new PageView("bob", "/", 900),
            new PageView("ann", "/a", 30)));
    try (Worker _ = analytics.start(lahar)) {
      awaitDrained();
    }

    assertThat(report())
        .isEqualTo(
            new Summary(
                3,
                2,
                List.of(new Summary.Page("/", 2, 2), new Summary.Page("/a", 1, 1)),
                OptionalLong.of(30)));
  }

  @Test
  public void theReportStaysRightThroughResizesAndRollbacks() {
    AtomicInteger batches = new AtomicInteger();
    AtomicInteger rollbacks = new AtomicInteger();
    try (Worker _ =
        lahar
            .worker(analytics.views(), WebAnalytics.GROUP)
            .threads(2)
            .backoff(Duration.ofMillis(1))
            .onError(_ -> rollbacks.incrementAndGet())
            .start((tx, batch) -> {
              analytics.count(tx, batch);
              if (batches.incrementAndGet() % 10 == 0 && batch.size() > 1) {
                throw new IllegalStateException("Failing after the sketches were written.");
              }
            })) {
      for (int partitions : new int[] {7, 2, 3}) {
        send(Stream.generate(this::randomView).limit(VIEWS_PER_ROUND).toList());
        lahar.admin().resizeGroup(analytics.views(), WebAnalytics.GROUP, partitions);
        awaitDrained();
      }
    }

    Summary summary = report();
    assertThat(rollbacks).hasPositiveValue();
    assertThat(summary.views()).isEqualTo(sent.size());
    assertThat(summary.visitors())
        .isCloseTo(sent.stream().map(PageView::visitor).distinct().count(), withinPercentage(2.5));
    long median = summary.medianResponseMillis().orElseThrow();
    assertThat((double) sent.stream().filter(view -> view.responseMillis() <= median).count())
        .isBetween(0.48 * sent.size(), 0.52 * sent.size());
    Multiset<String> pages = HashMultiset.create(Lists.transform(sent, PageView::page));
    assertThat(summary.topPages()).map(Summary.Page::path).containsExactly("/1", "/2", "/3");
    for (Summary.Page page : summary.topPages()) {
      assertThat((long) pages.count(page.path())).isBetween(page.leastViews(), page.mostViews());
      assertThat(page.mostViews() - page.leastViews()).isLessThan(sent.size() * 35L / 10_000);
    }
  }

  /** A few pages get many views, and more pages than a sketch holds get a few. */
  private PageView randomView() {
    return new PageView(
        "v" + random.nextInt(40_000),
        "/" + (int) Math.pow(50_000, random.nextDouble()),
        (long) (5_000 * random.nextExponential()));
  }

  private void send(List<PageView> views) {
    lahar.inTransaction(tx -> views.forEach(view -> tx.enqueue(analytics.views(), Event.of(view))));
    sent.addAll(views);
  }

  private void awaitDrained() {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> lahar.admin().isDrained(analytics.views(), WebAnalytics.GROUP));
  }

  private Summary report() {
    return lahar.callInTransaction(tx -> analytics.report(tx, 3));
  }
}
