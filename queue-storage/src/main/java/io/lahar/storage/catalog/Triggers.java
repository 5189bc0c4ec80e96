package io.lahar.storage.catalog;

import io.lahar.tx.LimitExceededException;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.List;
import java.util.function.Predicate;

/**
 * The tables whose changes become events. They are one row of the catalog, which a client caches.
 */
public record Triggers(List<Entry> entries) {
  public static final Triggers NONE = new Triggers(List.of());
  public static final int MAX_COUNT = 1_000;

  private static final int VERSION = 1;
  private static final byte[] ROW = {'t'};

  /** Sends one table's changes to one queue. */
  public record Entry(String table, String queue, boolean oldValues) {}

  public static Triggers read(TransactionScope tx) {
    return new Records(tx.table(tx.namespace().catalog()))
        .get(ROW)
        .map(Triggers::decode)
        .orElse(NONE);
  }

  public void save(TransactionScope tx) {
    if (entries.size() > MAX_COUNT) {
      throw new LimitExceededException(
          "An installation may have at most " + MAX_COUNT + " triggers.");
    }
    new Records(tx.table(tx.namespace().catalog())).put(ROW, encode());
    tx.changeCatalog();
  }

  public Triggers where(Predicate<Entry> kept) {
    return new Triggers(entries.stream().filter(kept).toList());
  }

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .list(
            entries,
            (entry, out) -> out.text(entry.table()).text(entry.queue()).flag(entry.oldValues()))
        .finish();
  }

  public static Triggers decode(byte[] bytes) {
    return new Triggers(
        Decoder.ofVersion("list of triggers", VERSION, bytes)
            .list(in -> new Entry(in.text(), in.text(), in.flag())));
  }
}
