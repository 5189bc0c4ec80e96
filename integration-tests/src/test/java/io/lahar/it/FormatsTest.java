package io.lahar.it;

import static io.lahar.it.support.Samples.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.lahar.client.internal.admin.Manifest;
import io.lahar.it.support.Samples;
import io.lahar.storage.catalog.BacklogLimit;
import io.lahar.storage.catalog.Exclusions;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Triggers;
import io.lahar.storage.cursor.Aside;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.HeldKeys;
import io.lahar.storage.cursor.Meter;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.cursor.Rota;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.cursor.TimerId;
import io.lahar.storage.graph.Page;
import io.lahar.storage.keyspace.Atlas;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.HashRule;
import io.lahar.storage.keyspace.HilbertCurve;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.keyspace.ValueRule;
import io.lahar.storage.pack.BucketMark;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.Readership;
import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.storage.read.Detail;
import io.lahar.storage.read.KeyFilter;
import io.lahar.storage.read.MarkQuery;
import io.lahar.storage.read.PackQuery;
import io.lahar.storage.read.Quota;
import io.lahar.storage.read.Shortlist;
import io.lahar.storage.traffic.Sample;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Letter;
import io.lahar.storage.waiting.LineRecord;
import io.lahar.storage.waiting.Pending;
import io.lahar.storage.waiting.TimerRecord;
import io.lahar.storage.waiting.Trial;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.ReadView;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.protocol.Answer;
import io.lahar.tx.internal.protocol.Call;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** Every stored format and message, against its sample and against damage. */
public class FormatsTest {
  private static final long ID = 1_800_000_000_000_000_000L;
  private static final Snapshot SNAPSHOT = new Snapshot(ID + 5, IdSet.of(ID + 2));
  private static final EventId EVENT_ID = new EventId(ID + 7, 3);
  private static final Cursor CURSOR = new Cursor(SNAPSHOT, Snapshot.upTo(ID + 9), EVENT_ID);
  private static final Partitioning BY_USER = new Partitioning(new HashRule("user"), 3);
  private static final StoredEvent EVENT =
      new StoredEvent(
          EVENT_ID,
          ByteBuffer.wrap(
              new Metadata(
                      1_800_000_000_500L,
                      Map.of("user", new byte[] {7}),
                      Map.of("trace", "abc"),
                      "placed",
                      Instant.EPOCH)
                  .encode()),
          ByteBuffer.wrap(new byte[] {1, 2, 3}));
  private static final Relay.Audience AUDIENCE = new Relay.Audience(ID + 1, ID + 3);
  private static final List<Readership.Legacy> LEGACIES =
      List.of(new Readership.Legacy(ID + 1, ID + 3, 1, SNAPSHOT));
  private static final Point POINT = BY_USER.rule().pointOf(EVENT);
  private static final Pending PENDING =
      new Pending(
          EVENT,
          ID + 1,
          1_800_000_001_000L,
          Attempts.NONE
              .plusOne()
              .setAside(ID + 8)
              .with(Attempts.Trait.FAILED)
              .with(Attempts.Trait.SPENT)
              .withError("failed"),
          Point.of(new byte[] {3, 0}));

  @Test
  public void catalog() throws IOException {
    QueueState queue =
        QueueState.create(ID, "orders", SNAPSHOT)
            .withGroup(
                ID + 1,
                Group.create(ID + 1, "billing", BY_USER)
                    .rewound(ID + 3, LEGACIES)
                    .withExclusions(new Exclusions(Set.of("big"), 1_700_000_000_000L, 60_000)))
            .withLimit(new BacklogLimit(100, true))
            .withRetention(60_000);
    check("queue", queue, QueueState::encode, QueueState::decode);
    check(
        "triggers",
        new Triggers(List.of(new Triggers.Entry("shop:orders", "changes", true))),
        Triggers::encode,
        Triggers::decode);
  }

  @Test
  public void progress() throws IOException {
    Shelf shelf =
        new Shelf(
            new Shelf.Name(Shelf.Kind.PARKED, ID + 1, 2, 77),
            KeyRange.ALL,
            new TimerId(1_800_000_001_000L, ID + 8, 4));
    check(
        "progress",
        Progress.at(KeyRange.ALL, SNAPSHOT)
            .with(KeySet.of(BY_USER.rangeOf(0)), CURSOR)
            .with(new Rota(List.of(TenantRule.rangeOf("big")), true, TenantRule.rangeOf("next"), 9))
            .with(new Meter(1_800_000_000_000L, 12, 8))
            .with(new Aside(List.of(shelf), HeldKeys.of(Set.of(POINT)), -1, 5)),
        Progress::encode,
        Progress::decode);
  }

  @Test
  public void events() throws IOException {
    check(
        "pack",
        List.of(
            EVENT,
            new StoredEvent(
                new EventId(ID + 7, 300), ByteBuffer.allocate(0), ByteBuffer.allocate(0)),
            EVENT
                .relayed(new Relay(AUDIENCE, new EventId(ID + 4, 1), List.of("ann", "bob")))
                .withId(new EventId(ID + 7, 301, 1))),
        Pack::encode,
        FormatsTest::readWholePack);
    check(
        "query",
        new PackQuery(
            CURSOR,
            EventId.END,
            IdSet.of(ID + 8),
            new Shortlist(IdSet.of(ID + 7), ID + 9),
            new KeyFilter(
                BY_USER.rule(), KeySet.of(BY_USER.rangeOf(1)), new Readership(AUDIENCE, LEGACIES)),
            new Quota(1, 2, 3),
            Detail.IDS),
        PackQuery::encode,
        PackQuery::decode);
    check("mark-query", new MarkQuery(ID, ID + 9), MarkQuery::encode, MarkQuery::decode);
    StoredPartition partition = new StoredPartition(ID + 1, 2, 2);
    assertThat(StoredPartition.writerOf(Samples.matching("pack-row", partition.rowOf(EVENT_ID))))
        .isEqualTo(ID + 7);
    assertThat(
            StoredPartition.writerOf(
                Samples.matching("mark-row", new BucketMark(partition, 500_000).rowOf(EVENT_ID))))
        .isEqualTo(ID + 7);
  }

  /** A point is stored in cursors and bounds, so it is part of the format too. */
  @Test
  public void routings() throws IOException, Misfit {
    Map<String, RoutingRule> rules =
        Map.of(
            "spread", new SpreadRule(),
            "hash", new HashRule(List.of("name", "number")),
            "text", new ValueRule("name", false),
            "number", new ValueRule("number", true),
            "tenant", new TenantRule("name").spreading("eu", "number"),
            "region", new GeoRule(new Atlas.HashedRegions(), List.of("name"), List.of("to")),
            "map", new GeoRule(RegionMap.inOrder(List.of("us", "eu")), List.of("name"), List.of()),
            "curve", new GeoRule(new HilbertCurve(), List.of("number", "number"), List.of()),
            "graph", new GraphRule("name"),
            "time", new TimeRule(null, 3_600_000, "name"));
    byte[] metadata =
        new Metadata(
                0,
                Map.of("name", Bytes.toBytes("eu"), "number", Bytes.toBytes("-42")),
                Map.of(),
                null,
                Instant.ofEpochSecond(1_800_000_000))
            .encode();
    for (String name : new TreeSet<>(rules.keySet())) {
      RoutingRule rule = rules.get(name);
      Point point =
          rule.place(new StoredEvent(EVENT_ID, ByteBuffer.wrap(metadata), EVENT.payload()));
      QueueState queue =
          QueueState.create(1, "q", Snapshot.NOTHING)
              .withGroup(2, Group.create(2, "g", Partitioning.at(rule, List.of(point))));
      check("routing-" + name, queue, QueueState::encode, QueueState::decode);
    }
    check("page", new Page(false, List.of("ann", "bob")), Page::encode, Page::decode);
    check(
        "sample",
        new Sample(1_800_000_000_000L, List.of(new Sample.Key(POINT, "ann", 40))),
        Sample::encode,
        Sample::decode);
  }

  @Test
  public void waitingEvents() throws IOException {
    check(
        "timer",
        new TimerRecord(POINT, List.of(PENDING)),
        TimerRecord::encode,
        TimerRecord::decode);
    check(
        "line",
        new LineRecord(-1, 2, EVENT_ID, List.of(PENDING)),
        LineRecord::encode,
        LineRecord::decode);
    check("letter", new Letter(PENDING, 2, ID + 9), Letter::encode, Letter::decode);
    check("trial", new Trial(-5, 10, EVENT_ID), Trial::encode, Trial::decode);
  }

  @Test
  public void manifest() throws IOException {
    check(
        "manifest",
        new Manifest(
            Namespace.DEFAULT,
            "hdfs:/lahar.jar",
            List.of(TableName.valueOf("shop:orders")),
            SNAPSHOT,
            IdSet.of(ID + 1),
            ID + 9),
        Manifest::encode,
        Manifest::decode);
  }

  @Test
  public void messages() throws IOException {
    check(
        "call",
        new Call(
            5,
            List.of(
                new Request.Begin(-1, 30_000, true),
                new Request.Pin(7),
                new Request.Unpin(IdSet.of(7)),
                new Request.GetPrunable(),
                new Request.Prune(IdSet.of(7)),
                new Request.Renew(7, 100),
                new Request.Commit(
                    7, IdSet.of(Long.MIN_VALUE, 0, Long.MAX_VALUE), IdSet.of(3), true),
                new Request.Abort(8),
                new Request.Invalidate(9),
                new Request.GetOutcome(10),
                new Request.GetState(),
                new Request.GetActivity(IdSet.of(1, 2)))),
        Call::encode,
        Call::decode);
    check(
        "answer",
        new Answer(
            new InvalidList(3, IdSet.of(4, 5)),
            List.of(
                new Reply.Begun(7, SNAPSHOT, 2),
                new Reply.Status(Outcome.COMMITTED),
                new Reply.Conflict(),
                new Reply.Ids(IdSet.of(7)),
                new Reply.OverLimit("too many"),
                new Reply.Denied("no right"),
                new Reply.State(SNAPSHOT, 1),
                new Reply.Activity(2, List.of(6L, 5L)))),
        Answer::encode,
        Answer::decode);
    check(
        "view",
        ReadView.of(ID + 9, SNAPSHOT, new InvalidList(3, IdSet.of(ID))),
        ReadView::encode,
        ReadView::decode);
  }

  private static List<StoredEvent> readWholePack(byte[] bytes) {
    List<StoredEvent> events = new Pack(ID + 7, ByteBuffer.wrap(bytes)).events();
    for (StoredEvent event : events) {
      var _ = BY_USER.rule().pointOf(event);
      var _ = event.dueMillis();
      var _ = Metadata.decode(event.metadata());
    }
    return events;
  }
}
