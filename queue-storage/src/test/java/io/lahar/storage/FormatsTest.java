package io.lahar.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.KeyFilter;
import io.lahar.storage.read.PackQuery;
import io.lahar.storage.read.Quota;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Snapshot;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.Test;

/**
 * Each format reads back, and damage to it gives a format error or another value, never a crash.
 */
public class FormatsTest {
  private static final long ID = 1_800_000_000_000_000_000L;
  private static final Snapshot EARLIER = new Snapshot(ID + 5, IdSet.of(ID + 2));
  private static final Cursor CURSOR =
      new Cursor(EARLIER, Snapshot.upTo(ID + 9), new EventId(ID + 7, 3));
  private static final Partitioning BY_USER = new Partitioning(new RoutingRule.Hashed("user"), 3);

  @Test
  public void queue() {
    QueueState queue =
        QueueState.create(ID, "orders", EARLIER)
            .withGroup(ID + 1, Group.create(ID + 1, "billing", BY_USER));
    check(queue, QueueState::encode, QueueState::decode);
  }

  @Test
  public void progress() {
    check(
        Progress.at(KeyRange.ALL, EARLIER).with(BY_USER.rangeOf(0), CURSOR),
        Progress::encode,
        Progress::decode);
  }

  @Test
  public void query() {
    PackQuery query =
        new PackQuery(
            CURSOR,
            IdSet.of(ID + 8),
            new KeyFilter(BY_USER.rule(), BY_USER.rangeOf(1)),
            new Quota(1, 2, 3),
            true);
    check(query, PackQuery::encode, PackQuery::decode);
  }

  @Test
  public void pack() {
    byte[] metadata =
        new Metadata(
                Map.of("user", new byte[] {7}), Map.of("trace", "abc"), "placed", Instant.EPOCH)
            .encode();
    List<StoredEvent> events =
        List.of(
            new StoredEvent(
                new EventId(ID, 1),
                ByteBuffer.wrap(metadata),
                ByteBuffer.wrap(new byte[] {1, 2, 3})),
            new StoredEvent(new EventId(ID, 300), ByteBuffer.allocate(0), ByteBuffer.allocate(0)));
    check(events, Pack::encode, FormatsTest::readWholePack);
  }

  private static List<StoredEvent> readWholePack(byte[] bytes) {
    List<StoredEvent> events = new Pack(ID, ByteBuffer.wrap(bytes)).events();
    for (StoredEvent event : events) {
      var unusedPoint = BY_USER.rule().pointOf(event);
      var unusedMetadata = Metadata.decode(event.metadata());
    }
    return events;
  }

  private static <T> void check(T value, Function<T, byte[]> encode, Function<byte[], T> decode) {
    byte[] sound = encode.apply(value);
    assertThat(decode.apply(sound)).isEqualTo(value);
    Random random = new Random(4);
    for (int i = 0; i < 5_000; i++) {
      byte[] damaged =
          Arrays.copyOf(sound, sound.length - random.nextInt(2) * random.nextInt(sound.length));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      assertThat(catchThrowable(() -> decode.apply(damaged)))
          .matches(error -> error == null || error instanceof FormatException);
    }
  }
}
