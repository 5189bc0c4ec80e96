package io.lahar.client.internal.admin;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.Snapshot;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What a restore must know beside the tables' snapshots.
 *
 * @param tables in the order of their snapshots' numbers
 * @param snapshot with {@code invalid}, the transactions that the backup counts as committed
 * @param lastId no cell in the snapshots has a greater id
 */
public record Manifest(
    Namespace namespace,
    @Nullable String jar,
    List<TableName> tables,
    Snapshot snapshot,
    IdSet invalid,
    long lastId) {
  private static final int VERSION = 1;

  boolean hasCommitted(long id) {
    return snapshot.hasEnded(id) && !invalid.contains(id);
  }

  /** No transaction with a smaller id has cells to remove. */
  long firstUncommitted() {
    return invalid.stream().reduce(snapshot.endedThrough() + 1, Math::min);
  }

  public byte[] encode() {
    Encoder out =
        Encoder.ofVersion(VERSION)
            .text(namespace.name())
            .optional(jar, (path, item) -> item.text(path))
            .list(tables, (table, item) -> item.text(table.getNameAsString()));
    snapshot.writeTo(out);
    invalid.writeTo(out);
    return out.number(lastId).finish();
  }

  public static Manifest decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("manifest of a backup", VERSION, bytes);
    try {
      return new Manifest(
          new Namespace(in.text()),
          in.optional(Decoder::text),
          in.list(table -> TableName.valueOf(table.text())),
          Snapshot.readFrom(in),
          IdSet.readFrom(in),
          in.number());
    } catch (IllegalArgumentException e) {
      throw in.damaged("a table's name is not legal");
    }
  }
}
