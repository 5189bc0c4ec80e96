package io.lahar.storage.waiting;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A worker's note that it is about to run a batch which might kill its process. The note is void
 * once the partition's progress has changed, so a commit need not remove it.
 *
 * @param progressHash that of the progress from which the batch was taken
 * @param suspects how many of the next events are under suspicion
 * @param culprit the event to blame, if nothing else was being handled
 */
public record Trial(long progressHash, int suspects, @Nullable EventId culprit) {
  private static final int VERSION = 1;

  public static Trial of(PartitionTake take, int suspects, @Nullable EventId culprit) {
    return new Trial(StableHash.of(take.before().encode()), suspects, culprit);
  }

  /** For each take, the note of a batch that started from the same progress and never ended. */
  public static List<Optional<Trial>> findUnended(List<PartitionTake> takes) {
    List<Result> rows =
        takes
            .get(0)
            .room()
            .rows
            .get(Lists.transform(takes, take -> rowOf(take.room(), take.partition())));
    return Streams.zip(
            takes.stream(),
            rows.stream(),
            (take, row) ->
                Optional.ofNullable(row.value())
                    .map(Trial::decode)
                    .filter(found -> found.progressHash == of(take, 0, null).progressHash))
        .toList();
  }

  public void save(WaitingRoom room, int partition) {
    room.rows.put(rowOf(room, partition), encode());
  }

  public static void erase(WaitingRoom room, int partition) {
    room.rows.delete(rowOf(room, partition));
  }

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .number(progressHash)
        .number(suspects)
        .optional(culprit, EventId::writeTo)
        .finish();
  }

  public static Trial decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("note of a batch", VERSION, bytes);
    return new Trial(in.number(), in.numberUpTo(Integer.MAX_VALUE), in.optional(EventId::readFrom));
  }

  private static byte[] rowOf(WaitingRoom room, int partition) {
    return room.row(WaitingRoom.Section.TRIALS, Bytes.toBytes((short) partition));
  }
}
