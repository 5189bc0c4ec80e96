package io.lahar.storage.cursor;

import io.lahar.storage.keyspace.KeyRange;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is among the tenants of a partition that is behind.
 *
 * @param floods the tenants that the rest have left behind, the next one first
 * @param suspect the tenant that may be the next flood
 * @param score how much speaks for that
 */
public record Rota(
    List<KeyRange> floods, boolean floodIsNext, @Nullable KeyRange suspect, int score) {
  public static final Rota NONE = new Rota(List.of(), false, null, 0);

  void writeTo(Encoder out) {
    out.list(floods, KeyRange::writeTo)
        .flag(floodIsNext)
        .optional(suspect, KeyRange::writeTo)
        .number(score);
  }

  static Rota readFrom(Decoder in) {
    return new Rota(
        in.list(KeyRange::readFrom),
        in.flag(),
        in.optional(KeyRange::readFrom),
        in.numberUpTo(Byte.MAX_VALUE));
  }
}
