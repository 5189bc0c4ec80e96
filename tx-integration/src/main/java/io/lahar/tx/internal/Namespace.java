package io.lahar.tx.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.hadoop.hbase.TableName;

/** The HBase namespace of one installation of Lahar, and the tables in it. */
public record Namespace(String name) {
  public static final Namespace DEFAULT = new Namespace("lahar");

  public Namespace {
    TableName.isLegalNamespaceName(name.getBytes(UTF_8));
  }

  public TableName transactions() {
    return TableName.valueOf(name, "transactions");
  }

  public TableName catalog() {
    return TableName.valueOf(name, "catalog");
  }

  public TableName cursors() {
    return TableName.valueOf(name, "cursors");
  }

  public TableName events() {
    return TableName.valueOf(name, "events");
  }

  public TableName waiting() {
    return TableName.valueOf(name, "waiting");
  }

  public TableName sent() {
    return TableName.valueOf(name, "sent");
  }

  public TableName routing() {
    return TableName.valueOf(name, "routing");
  }

  public List<TableName> tables() {
    return List.of(transactions(), catalog(), cursors(), events(), waiting(), sent(), routing());
  }

  public boolean owns(TableName table) {
    return tables().contains(table);
  }
}
