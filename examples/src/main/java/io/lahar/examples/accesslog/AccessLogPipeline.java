package io.lahar.examples.accesslog;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.lahar.client.Batch;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.Handler;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.client.Worker;
import io.lahar.tx.RowScanner;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns a log into counts, in two stages.
 *
 * <pre>
 * lines --(two parsers)--&gt; hits --(by visitor)--&gt; table of visitors
 *                               --(by page)-----&gt; table of page views
 * </pre>
 *
 * <p>Each stage takes its events and writes its results in one transaction. So no handler needs to
 * deduplicate or to clean up, although batches fail halfway and a group is resized meanwhile.
 */
public final class AccessLogPipeline {
  private static final QueueRef<LogLine> LINES = QueueRef.of("lines", Codec.json(LogLine.class));
  private static final QueueRef<Hit> HITS = QueueRef.of("hits", Codec.json(Hit.class));
  private static final String PARSERS = "parsers";
  private static final String BY_VISITOR = "visitors";
  private static final String BY_PAGE = "page-views";

  private static final Counts VISITORS = new Counts(TableName.valueOf("visitors"));
  private static final Counts PAGE_VIEWS = new Counts(TableName.valueOf("page_views"));
  private static final TableName REJECTED = TableName.valueOf("rejected_lines");
  private static final byte[] TEXT = Bytes.toBytes("text");

  private static final int LINES_PER_TRANSACTION = 1_000;
  private static final int REJECTED_TO_NAME = 5;
  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(250);

  private final LaharClient lahar;
  private final Consumer<String> progress;
  private final Saboteur saboteur = new Saboteur();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private AccessLogPipeline(LaharClient lahar, Consumer<String> progress) {
    this.lahar = lahar;
    this.progress = progress;
  }

  /** Counts a log on a cluster that has not counted one before. */
  public static Report run(Configuration hbase, InputStream log, Consumer<String> progress)
      throws IOException, InterruptedException {
    try (LaharClient lahar = LaharClient.connect(hbase);
        Connection connection = ConnectionFactory.createConnection(hbase);
        Admin tables = connection.getAdmin()) {
      AccessLogPipeline pipeline = new AccessLogPipeline(lahar, progress);
      pipeline.setUp(tables);
      pipeline.process(new LogReader(log));
      return lahar.callInTransaction(pipeline::report);
    }
  }

  private void setUp(Admin tables) throws IOException {
    LaharAdmin admin = lahar.admin();
    for (TableName table : List.of(VISITORS.table(), PAGE_VIEWS.table(), REJECTED)) {
      tables.createTable(
          TableDescriptorBuilder.newBuilder(table)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Counts.FAMILY))
              .build());
      admin.enableTable(table);
    }
    admin.ensureQueue(LINES);
    admin.ensureGroup(LINES, PARSERS, Routing.spread().partitions(2));
    admin.ensureQueue(HITS);
    admin.ensureGroup(HITS, BY_VISITOR, Routing.hash("visitor").partitions(2));
    admin.ensureGroup(HITS, BY_PAGE, Routing.hash("page").partitions(3));
  }

  private void process(LogReader log) throws IOException, InterruptedException {
    try (Worker parsers = start(LINES, PARSERS, 2, AccessLogPipeline::parse);
        Worker visitors = start(HITS, BY_VISITOR, 2, AccessLogPipeline::countVisitors);
        Worker pages = start(HITS, BY_PAGE, 5, AccessLogPipeline::countPages)) {
      long lines = enqueue(log);
      lahar.admin().resizeGroup(HITS, BY_PAGE, 5);
      progress.accept("Resized the page-view group from 3 partitions to 5 while it runs.");

      // In this order, because a parser's commit adds to the hits.
      while (!lahar.admin().isDrained(LINES, PARSERS)
          || !lahar.admin().isDrained(HITS, BY_VISITOR)
          || !lahar.admin().isDrained(HITS, BY_PAGE)) {
        progress.accept(
            String.format(
                Locale.ROOT,
                "Parsed %,d of %,d lines; counted %,d hits by visitor and %,d by page.",
                parsers.finishedEvents(),
                lines,
                visitors.finishedEvents(),
                pages.finishedEvents()));
        Thread.sleep(PROGRESS_INTERVAL.toMillis());
        if (failure.get() != null) {
          throw new IOException("A handler failed: " + failure.get(), failure.get());
        }
      }
    }
  }

  private long enqueue(LogReader log) throws IOException {
    long count = 0;
    while (true) {
      List<LogLine> lines = log.read(LINES_PER_TRANSACTION);
      if (lines.isEmpty()) {
        return count;
      }
      lahar.inTransaction(tx -> lines.forEach(line -> tx.enqueue(LINES, Event.of(line))));
      count += lines.size();
    }
  }

  private <T> Worker start(QueueRef<T> queue, String group, int threads, Handler<T> handler) {
    return lahar
        .worker(queue, group)
        .threads(threads)
        .onError(this::noteFailure)
        .start(saboteur.wrap(handler));
  }

  private static void parse(Transaction tx, Batch<LogLine> batch) {
    for (LogLine line : batch.values()) {
      Optional<Hit> parsed = AccessLogFormat.parse(line.text());
      if (parsed.isPresent()) {
        Hit hit = parsed.get();
        tx.enqueue(HITS, Event.of(hit).key("visitor", hit.visitor()).key("page", hit.page()));
      } else {
        tx.table(REJECTED)
            .put(
                new Put(Bytes.toBytes(line.number()))
                    .addColumn(Counts.FAMILY, TEXT, Bytes.toBytes(line.text())));
      }
    }
  }

  // All hits of one visitor are in one partition, so no two threads ever write the same row.
  private static void countVisitors(Transaction tx, Batch<Hit> batch) {
    VISITORS.add(tx, HashMultiset.create(Lists.transform(batch.values(), Hit::visitor)));
  }

  private static void countPages(Transaction tx, Batch<Hit> batch) {
    PAGE_VIEWS.add(tx, HashMultiset.create(Lists.transform(batch.values(), Hit::page)));
  }

  private void noteFailure(Throwable error) {
    if (!(error instanceof Saboteur.PlannedFailure)) {
      failure.set(error);
    }
  }

  private Report report(Transaction tx) {
    LongAdder visitors = new LongAdder();
    VISITORS.forEach(tx, (visitor, hits) -> visitors.increment());
    ImmutableMap.Builder<String, Long> pages =
        ImmutableMap.<String, Long>builder().orderEntriesByValue(Comparator.reverseOrder());
    PAGE_VIEWS.forEach(tx, pages::put);

    long rejected = 0;
    List<LogLine> firstRejected = new ArrayList<>();
    try (RowScanner rows = tx.table(REJECTED).scan(new Scan())) {
      for (Result row : rows) {
        if (++rejected <= REJECTED_TO_NAME) {
          firstRejected.add(new LogLine(Bytes.toLong(row.getRow()), Bytes.toString(row.value())));
        }
      }
    }
    return new Report(
        rejected, visitors.sum(), pages.buildOrThrow(), firstRejected, saboteur.failures());
  }
}
