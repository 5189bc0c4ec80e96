package io.lahar.torture.client;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import io.lahar.client.Codec;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Notice;
import io.lahar.torture.check.Transfer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** The workload's queues and tables, in one installation. */
public record Bank(String namespace, TableName accounts, TableName receipts, TableName sequences) {
  public static final Bank LIVE = named("lahar", "");

  /** Where the backup is restored. */
  public static final Bank COPY = named("copy", "copy:default.");

  static final byte[] FAMILY = {'f'};
  static final byte[] VALUE = {'v'};
  static final byte[] WRITER = {'w'};
  static final QueueRef<byte[]> ORDERS = QueueRef.of("orders", Codec.bytes());
  static final QueueRef<byte[]> PAYMENTS = QueueRef.of("payments", Codec.bytes());

  static final QueueRef<byte[]> NOTICES = QueueRef.of("notices", Codec.bytes());

  private static final int PARTITIONS = 4;
  private static final long BACKLOG_LIMIT = 200_000;

  /** The groups. Each has the name of the entries that it makes. */
  public enum Stage {
    DEBIT,
    CREDIT,
    WITNESS,
    BY_RANGE,
    BY_TENANT,
    BY_PLACE,
    BY_GRAPH,
    BY_TIME;

    public QueueRef<byte[]> queue() {
      return switch (this) {
        case DEBIT, WITNESS -> ORDERS;
        case CREDIT -> PAYMENTS;
        default -> NOTICES;
      };
    }

    public boolean takesNotices() {
      return queue().equals(NOTICES);
    }

    private Routing routing() {
      Routing routing =
          switch (this) {
            case DEBIT, CREDIT -> Routing.hash("account");
            case WITNESS -> Routing.spread();
            case BY_RANGE -> Routing.numberRanges("account").bounds(List.of("32", "64", "96"));
            case BY_TENANT -> Routing.tenant("tenant");
            case BY_PLACE ->
                Routing.region(
                        "region",
                        IntStream.range(0, Notice.REGIONS)
                            .boxed()
                            .collect(
                                Collectors.toMap(String::valueOf, region -> region % PARTITIONS)))
                    .crossingTo("to");
            case BY_GRAPH -> Routing.graph("account");
            case BY_TIME -> Routing.time(Duration.ofSeconds(10)).orderedBy("account");
          };
      return routing.partitions(PARTITIONS);
    }

    public String group() {
      return Ascii.toLowerCase(name());
    }
  }

  public List<TableName> tables() {
    return List.of(accounts, receipts, sequences);
  }

  public Path historyIn(Path folder) {
    return folder.resolve("history-" + namespace);
  }

  public void create(Admin hbase, LaharClient client) throws IOException {
    LaharAdmin lahar = client.admin();
    for (TableName table : tables()) {
      hbase.createTable(
          TableDescriptorBuilder.newBuilder(table)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
              .build());
      lahar.enableTable(table);
    }
    for (QueueRef<byte[]> queue : List.of(ORDERS, PAYMENTS, NOTICES)) {
      lahar.createQueue(queue);
      lahar.limitBacklog(queue, BACKLOG_LIMIT);
    }
    lahar.setRetention(ORDERS, Transfer.RETENTION);
    for (Stage stage : Stage.values()) {
      lahar.createGroup(stage.queue(), stage.group(), stage.routing());
    }
    client.inTransaction(tx -> {
      for (int account = 0; account < Transfer.ACCOUNTS; account++) {
        for (int subscriber = 0; subscriber < Notice.SUBSCRIBERS; subscriber++) {
          tx.subscribe(NOTICES, Integer.toString(subscriber), Integer.toString(account));
        }
      }
    });
  }

  /** Reads the tables with plain scans. */
  public Books books(Connection hbase) throws IOException {
    Books books = new Books(new HashSet<>(), new HashMap<>());
    scan(hbase, receipts, row -> books.receipts().add(Bytes.toLong(row.getRow())));
    scan(
        hbase,
        accounts,
        row -> books.balances().put(Bytes.toString(row.getRow()), numberIn(row, VALUE)));
    return books;
  }

  /** The id of the newest transaction that has paid into an account. */
  public long lastCredit(Transaction tx) {
    Scan paidIn = new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(Books.PAID_IN));
    return Streams.stream(tx.table(accounts).scan(paidIn))
        .mapToLong(row -> numberIn(row, WRITER))
        .max()
        .orElse(0);
  }

  static void scan(Connection hbase, TableName name, Consumer<Result> visitor) throws IOException {
    try (Table table = hbase.getTable(name);
        ResultScanner rows = table.getScanner(new Scan())) {
      rows.forEach(visitor);
    }
  }

  static long numberIn(Result row, byte[] column) {
    return row.isEmpty() ? 0 : Bytes.toLong(row.getValue(FAMILY, column));
  }

  private static Bank named(String namespace, String prefix) {
    return new Bank(
        namespace,
        TableName.valueOf(prefix + "accounts"),
        TableName.valueOf(prefix + "receipts"),
        TableName.valueOf(prefix + "sequences"));
  }
}
