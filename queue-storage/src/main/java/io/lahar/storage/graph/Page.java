package io.lahar.storage.graph;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import org.apache.hadoop.hbase.client.Result;

/**
 * A node of the tree that holds one object's subscribers. It lists some, or else it has been split
 * by the next four bits of their hashes.
 */
public record Page(boolean isSplit, List<String> subscribers) {
  static final Page EMPTY = new Page(false, List.of());
  static final Page SPLIT = new Page(true, List.of());

  private static final int VERSION = 1;

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .flag(isSplit)
        .list(subscribers, (name, out) -> out.text(name))
        .finish();
  }

  public static Page decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("page of subscribers", VERSION, bytes);
    return new Page(in.flag(), in.list(Decoder::text));
  }

  static Page of(Result row) {
    return row.isEmpty() ? EMPTY : decode(row.value());
  }
}
