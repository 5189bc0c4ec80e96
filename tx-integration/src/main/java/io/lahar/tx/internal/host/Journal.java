package io.lahar.tx.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The host's log: a checkpoint, and the numbered records that follow it.
 *
 * <p>Records go round a fixed ring of rows, each with its number as the timestamp. HBase keeps one
 * version of a row, so the log truncates itself without a single Delete.
 */
final class Journal {
  /** The last checkpoint, and what happened after it. */
  record Contents(Marks marks, Checkpoint checkpoint, List<Edit> edits) {
    /** The owner of each transaction that is open. */
    Map<Long, String> owners() {
      Map<Long, String> owners = new HashMap<>();
      for (Edit edit : Iterables.concat(checkpoint.open(), edits)) {
        if (edit.kind() == Edit.Kind.BEGIN) {
          owners.put(edit.id(), edit.owner());
        } else if (edit.kind().ends()) {
          owners.remove(edit.id());
        }
      }
      return owners;
    }
  }

  private record Entry(Marks marks, List<Edit> edits) {}

  private static final int VERSION = 1;
  private static final int RING_ROWS = 1024;
  private static final byte[] FAMILY = HostRegion.JOURNAL_FAMILY.getBytes(UTF_8);
  private static final byte[] COLUMN = {};
  private static final byte[] CHECKPOINT_ROW = {'c'};
  private static final byte[] RING_PREFIX = {'j'};

  private final HostRegion region;
  private long firstSequence;
  private long nextSequence;

  Journal(HostRegion region) {
    this.region = region;
  }

  /** Reads the log. The caller must write a checkpoint before it appends. */
  Contents recover() throws IOException {
    Marks marks = Marks.NONE;
    Checkpoint checkpoint = Checkpoint.after(region.lastUsedId());
    for (byte[] value : valuesUnder(CHECKPOINT_ROW)) {
      Decoder in = Decoder.ofVersion("transaction checkpoint", VERSION, value);
      nextSequence = in.number();
      marks = Marks.readFrom(in);
      checkpoint = Checkpoint.readFrom(in);
    }

    List<Edit> edits = new ArrayList<>();
    for (Map.Entry<Long, Entry> record : readRing().tailMap(nextSequence).entrySet()) {
      if (record.getKey() != nextSequence) {
        throw new FormatException("The transaction journal lacks record " + nextSequence + ".");
      }
      marks = record.getValue().marks();
      edits.addAll(record.getValue().edits());
      nextSequence++;
    }
    // A failed write may have had this number, so the coming checkpoint starts after it.
    nextSequence++;
    return new Contents(marks, checkpoint, edits);
  }

  void append(Marks marks, List<Edit> edits) throws IOException {
    Encoder out = header(marks).list(edits, Edit::writeTo);
    write(Bytes.add(RING_PREFIX, Bytes.toBytes((short) (nextSequence % RING_ROWS))), out);
    nextSequence++;
  }

  /** Whether the next record would overwrite one that recovery still needs. */
  boolean needsCheckpoint() {
    return nextSequence - firstSequence >= RING_ROWS;
  }

  void checkpoint(Marks marks, Checkpoint checkpoint) throws IOException {
    Encoder out = header(marks);
    checkpoint.writeTo(out);
    write(CHECKPOINT_ROW, out);
    firstSequence = nextSequence;
  }

  long nextSequence() {
    return nextSequence;
  }

  private SortedMap<Long, Entry> readRing() throws IOException {
    SortedMap<Long, Entry> ring = new TreeMap<>();
    for (byte[] value : valuesUnder(RING_PREFIX)) {
      Decoder in = Decoder.ofVersion("transaction journal record", VERSION, value);
      ring.put(in.number(), new Entry(Marks.readFrom(in), in.list(Edit::readFrom)));
    }
    return ring;
  }

  private List<byte[]> valuesUnder(byte[] prefix) throws IOException {
    return region.values(new Scan().setStartStopRowForPrefixScan(prefix).addFamily(FAMILY));
  }

  private Encoder header(Marks marks) {
    Encoder out = Encoder.ofVersion(VERSION).number(nextSequence);
    marks.writeTo(out);
    return out;
  }

  private void write(byte[] row, Encoder value) throws IOException {
    region.put(List.of(new Put(row).addColumn(FAMILY, COLUMN, nextSequence, value.finish())));
  }
}
