package io.lahar.tx.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.tx.Outcome;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.TransactionIds;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * How transactions ended, which Tephra does not remember.
 *
 * <p>Outcomes since the last checkpoint are in memory, and come back from the journal. Each
 * checkpoint moves them to the region, one row for each second of ids, where they expire.
 */
final class Outcomes {
  private static final int VERSION = 1;
  private static final byte[] FAMILY = HostRegion.OUTCOMES_FAMILY.getBytes(UTF_8);
  private static final byte[] ROW_PREFIX = {'o'};

  private record Second(LongSet committed, LongSet notCommitted) {}

  private final HostRegion region;
  private final Map<Long, Second> recent = new HashMap<>();

  Outcomes(HostRegion region) {
    this.region = region;
  }

  void record(Edit edit) {
    if (edit.kind().ends()) {
      Second second =
          recent.computeIfAbsent(
              secondOf(edit.id()),
              unused -> new Second(new LongOpenHashSet(), new LongOpenHashSet()));
      (edit.kind() == Edit.Kind.COMMIT ? second.committed() : second.notCommitted()).add(edit.id());
    }
  }

  /** The outcome of a transaction that is not open. */
  Outcome of(long id) throws IOException {
    Second second = recent.get(secondOf(id));
    if (second != null && second.committed().contains(id)) {
      return Outcome.COMMITTED;
    }
    if (second != null && second.notCommitted().contains(id)) {
      return Outcome.NOT_COMMITTED;
    }
    for (byte[] value : region.values(new Scan(new Get(rowOf(secondOf(id))).addFamily(FAMILY)))) {
      Decoder in = Decoder.ofVersion("list of outcomes", VERSION, value);
      if (IdSet.readFrom(in).contains(id)) {
        return Outcome.COMMITTED;
      }
      if (IdSet.readFrom(in).contains(id)) {
        return Outcome.NOT_COMMITTED;
      }
    }
    return Outcome.TOO_OLD_TO_KNOW;
  }

  /** Moves the recent outcomes to the region, in a column named after the checkpoint. */
  void archive(long checkpointSequence) throws IOException {
    List<Put> puts = new ArrayList<>();
    recent.forEach((epochSecond, second) -> {
      Encoder out = Encoder.ofVersion(VERSION);
      IdSet.of(second.committed().longStream()).writeTo(out);
      IdSet.of(second.notCommitted().longStream()).writeTo(out);
      byte[] column = Bytes.toBytes(checkpointSequence);
      puts.add(new Put(rowOf(epochSecond)).addColumn(FAMILY, column, out.finish()));
    });
    region.put(puts);
    recent.clear();
  }

  private static long secondOf(long id) {
    return TransactionIds.timeOf(id).getEpochSecond();
  }

  private static byte[] rowOf(long epochSecond) {
    return Bytes.add(ROW_PREFIX, Bytes.toBytes(epochSecond));
  }
}
