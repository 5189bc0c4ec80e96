package io.lahar.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.ClientSettings;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.After;
import org.junit.Rule;
import org.junit.rules.Timeout;

/** Gives each test a client, and queues and tables of its own, on the shared cluster. */
public abstract class ClusterTest {
  public static final byte[] FAMILY = Bytes.toBytes("f");
  protected static final byte[] COLUMN = Bytes.toBytes("c");
  protected static final String GROUP = "group";
  protected static final TableName EVENTS = Namespace.DEFAULT.events();
  private static final AtomicInteger NAMES = new AtomicInteger();

  private static final Duration MINUTE = Duration.ofMinutes(1);

  @Rule public final Timeout timeout = Timeout.seconds(300);

  protected final TestCluster cluster = TestCluster.get();
  protected final Network network = new Network();
  private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

  /** This client's calls go through {@link #network}. */
  protected final LaharClient lahar =
      closeLater(LaharClient.connect(network.attach(cluster.configuration())));

  protected final LaharAdmin admin = lahar.admin();

  private TransactionClient inside;

  @After
  public void closeWhatWasOpened() throws Exception {
    network.heal();
    for (AutoCloseable resource : opened) {
      resource.close();
    }
    assertThat(network.allFaultsHappened()).as("every planned fault happened").isTrue();
  }

  @CanIgnoreReturnValue
  protected final <T extends AutoCloseable> T closeLater(T resource) {
    opened.addFirst(resource);
    return resource;
  }

  /** Another client, with a sound network. */
  protected final LaharClient connect() {
    return closeLater(LaharClient.connect(cluster.configuration()));
  }

  /** A client behind {@link #network} that soon gives up. */
  protected final LaharClient connectImpatient() {
    LaharClient.Builder settings =
        LaharClient.builder(network.attach(cluster.configuration())).timeout(Duration.ofSeconds(2));
    return closeLater(settings.connect());
  }

  protected static String newName() {
    return "t" + NAMES.incrementAndGet();
  }

  protected final QueueRef<String> newQueue() {
    QueueRef<String> queue = QueueRef.of(newName(), Codec.text());
    admin.createQueue(queue);
    return queue;
  }

  /** A queue with one group, {@link #GROUP}. */
  protected final QueueRef<String> newQueue(Routing routing) {
    QueueRef<String> queue = newQueue();
    admin.createGroup(queue, GROUP, routing);
    return queue;
  }

  /** A queue whose group gets events in the order of their transactions. */
  protected final QueueRef<String> newOrderedQueue() {
    return newQueue(Routing.spread().partitions(1));
  }

  protected final Ledger newLedger(int partitions) throws IOException {
    return new Ledger(newQueue(Routing.hash(Ledger.KEY).partitions(partitions)), newTable());
  }

  protected final TableName newPlainTable(ColumnFamilyDescriptor... families) throws IOException {
    TableName name = TableName.valueOf(newName());
    List<ColumnFamilyDescriptor> all =
        families.length == 0
            ? List.of(ColumnFamilyDescriptorBuilder.of(FAMILY))
            : List.of(families);
    cluster
        .admin()
        .createTable(TableDescriptorBuilder.newBuilder(name).setColumnFamilies(all).build());
    return name;
  }

  protected final TableName newTable(ColumnFamilyDescriptor... families) throws IOException {
    TableName name = newPlainTable(families);
    admin.enableTable(name);
    return name;
  }

  protected final void send(QueueRef<String> queue, List<String> values) {
    send(queue, values.stream().map(Event::of));
  }

  protected final void send(QueueRef<String> queue, String... values) {
    send(queue, Stream.of(values).map(Event::of));
  }

  protected final void send(QueueRef<String> queue, Stream<Event<String>> events) {
    List<Event<String>> all = events.toList();
    lahar.inTransaction(tx -> all.forEach(event -> tx.enqueue(queue, event)));
  }

  protected final List<String> take(QueueRef<String> queue, BatchLimits limits) {
    return lahar.callInTransaction(tx -> tx.take(queue, GROUP, limits).values());
  }

  protected final List<String> drain(QueueRef<String> queue) {
    return drain(queue, GROUP);
  }

  protected final List<String> drain(QueueRef<String> queue, String group) {
    return drainDeliveries(queue, group).stream().map(Delivery::value).toList();
  }

  protected final List<Delivery<String>> drainDeliveries(QueueRef<String> queue) {
    return drainDeliveries(queue, GROUP);
  }

  private List<Delivery<String>> drainDeliveries(QueueRef<String> queue, String group) {
    List<Delivery<String>> events = new ArrayList<>();
    boolean more = true;
    while (more) {
      more = events.addAll(lahar.callInTransaction(tx -> tx.take(queue, group).deliveries()));
    }
    return events;
  }

  protected final void awaitDrained(QueueRef<?> queue) {
    await().until(() -> admin.isDrained(queue, GROUP));
  }

  /** The writer of each pack that the events table still stores, among the given ones. */
  protected final List<Long> storedPacksOf(Collection<Long> writers) throws IOException {
    return cluster.rawCells(EVENTS, new Scan().setFilter(new KeyOnlyFilter())).stream()
        .map(Cell::getTimestamp)
        .filter(writers::contains)
        .toList();
  }

  /** The queue's record in the catalog. */
  protected final QueueState storedState(QueueRef<?> queue) {
    ClientSettings settings =
        new ClientSettings(Namespace.DEFAULT, MINUTE, MINUTE, MINUTE, HConstants.PRIORITY_UNSET);
    if (inside == null) {
      inside =
          closeLater(new TransactionClient(Cluster.connect(cluster.configuration(), settings)));
    }
    return inside.run(tx -> new Catalog(tx).queue(queue.name()));
  }

  protected static Put put(String row, String value) {
    return new Put(Bytes.toBytes(row)).addColumn(FAMILY, COLUMN, Bytes.toBytes(value));
  }

  protected static Get get(String row) {
    return new Get(Bytes.toBytes(row));
  }

  /** Returns null if there is no such row. */
  protected static String read(Transaction tx, TableName table, String row) {
    return Bytes.toString(tx.table(table).get(get(row)).getValue(FAMILY, COLUMN));
  }

  protected final String read(TableName table, String row) {
    return lahar.callInTransaction(tx -> read(tx, table, row));
  }

  protected final void write(TableName table, String row, String value) {
    lahar.inTransaction(tx -> tx.table(table).put(put(row, value)));
  }

  /** Reading a row back makes the transaction send its writes. */
  protected static void writeNow(Transaction tx, TableName table, String row, String value) {
    tx.table(table).put(put(row, value));
    assertThat(read(tx, table, row)).isEqualTo(value);
  }

  /** Each cell as "row=value". */
  protected static List<String> cellsOf(Iterable<Result> rows) {
    return Streams.stream(rows)
        .flatMap(row -> row.listCells().stream())
        .map(cell ->
            Bytes.toString(CellUtil.cloneRow(cell))
                + "="
                + Bytes.toString(CellUtil.cloneValue(cell)))
        .toList();
  }

  public static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(Integer::toString).toList();
  }
}
