package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.lahar.coprocessor.RegionStorage;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.host.Caller;
import io.lahar.tx.internal.host.HostRegion;
import io.lahar.tx.internal.host.TransactionHost;
import io.lahar.tx.internal.protocol.Call;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfoBuilder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** The host on a real region, whose writes can be made to fail or to wait. */
public class TransactionHostTest {
  private static final int LEASE_MILLIS = 1_000;
  private static final Reply COMMITTED = new Reply.Status(Outcome.COMMITTED);
  private static final Reply NOT_COMMITTED = new Reply.Status(Outcome.NOT_COMMITTED);

  private interface Hook {
    void run() throws IOException;
  }

  private final HBaseTestingUtility files = new HBaseTestingUtility();
  private final AtomicLong nanos = new AtomicLong();
  private final AtomicLong tokens = new AtomicLong();
  private volatile Hook beforeWrite = () -> {};
  private volatile Hook afterWrite = () -> {};
  private HRegion region;
  private TransactionHost host;

  @Before
  public void openRegion() throws IOException {
    TableDescriptor table =
        TableDescriptorBuilder.newBuilder(TableName.valueOf("host"))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(HostRegion.JOURNAL_FAMILY))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(HostRegion.OUTCOMES_FAMILY))
            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(Guard.FAMILY))
            .build();
    files.getConfiguration().set("hbase.wal.provider", "filesystem");
    region =
        HBaseTestingUtility.createRegionAndWAL(
            RegionInfoBuilder.newBuilder(table.getTableName()).build(),
            files.getDataTestDir(),
            files.getConfiguration(),
            table);
    host = newHost();
  }

  @After
  public void closeRegion() throws IOException {
    HBaseTestingUtility.closeRegionAndWAL(region);
    files.cleanupTestDir();
  }

  @Test
  public void t2_aCommitThatConflictedConflictsAgainEvenOnAnotherHost() throws IOException {
    long first = begin();
    long second = begin();
    assertThat(commit(first, 7)).isEqualTo(COMMITTED);
    assertThat(commit(second, 7)).isEqualTo(new Reply.Conflict());
    assertThat(commit(second, 7)).isEqualTo(new Reply.Conflict());
    host = newHost();
    assertThat(commit(second, 7)).isEqualTo(new Reply.Conflict());
    assertThat(commit(first, 7)).isEqualTo(COMMITTED);
  }

  @Test
  public void t3_aFailedLogWriteIsNeverReportedAsSuccess() throws IOException {
    long id = begin();
    beforeWrite = TransactionHostTest::fail;
    assertThatThrownBy(() -> commit(id)).isInstanceOf(IOException.class);
    assertThatThrownBy(this::begin).isInstanceOf(IOException.class);
    beforeWrite = () -> {};
    assertThat(snapshot().hasEnded(id)).isFalse();
    assertThat(commit(id)).isEqualTo(COMMITTED);
  }

  @Test
  public void aLogWriteThatFailsButLandsCountsOnce() throws IOException {
    long id = begin();
    long rival = begin();
    afterWrite = TransactionHostTest::fail;
    assertThatThrownBy(() -> commit(id, 7)).isInstanceOf(IOException.class);
    afterWrite = () -> {};
    assertThat(commit(rival, 7)).isEqualTo(new Reply.Conflict());
    assertThat(commit(id, 7)).isEqualTo(COMMITTED);
  }

  @Test
  public void t4_noCommitIsAnsweredBeforeItsRecordIsWritten() throws Exception {
    AtomicLong written = new AtomicLong();
    Map<Long, Long> writesWhenAnswered = new ConcurrentHashMap<>();
    Map<Long, Long> writesWhenAsked = new ConcurrentHashMap<>();
    afterWrite = written::incrementAndGet;
    ExecutorService threads = Executors.newFixedThreadPool(16);
    Callable<Reply> transaction =
        () -> {
          long id = begin();
          writesWhenAsked.put(id, written.get());
          Reply reply = commit(id);
          writesWhenAnswered.put(id, written.get());
          return reply;
        };
    assertThat(
            Lists.transform(
                threads.invokeAll(Collections.nCopies(3_000, transaction)), Futures::getUnchecked))
        .containsOnly(COMMITTED);
    threads.shutdown();

    host = newHost();
    assertThat(writesWhenAsked).hasSize(3_000);
    for (long id : writesWhenAsked.keySet()) {
      assertThat(writesWhenAnswered.get(id)).isGreaterThan(writesWhenAsked.get(id));
      assertThat(ask(new Request.GetOutcome(id))).isEqualTo(COMMITTED);
    }
  }

  @Test
  public void t4_nobodySeesACommitWhileItsRecordIsBeingWritten() throws Exception {
    long id = begin();
    CompletableFuture<Void> writing = new CompletableFuture<>();
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    beforeWrite =
        () -> {
          beforeWrite = () -> {};
          writing.complete(null);
          proceed.join();
          fail();
        };
    FutureTask<Reply> committer = new FutureTask<>(() -> commit(id));
    new Thread(committer).start();
    writing.join();
    FutureTask<Snapshot> observer = new FutureTask<>(this::snapshot);
    Thread observing = new Thread(observer);
    observing.start();
    await().until(() -> observing.getState() == Thread.State.WAITING || observer.isDone());
    proceed.complete(null);

    assertThatThrownBy(committer::get).hasCauseInstanceOf(IOException.class);
    assertThat(observer.get().hasEnded(id)).isFalse();
  }

  @Test
  public void t6_anAbortDoesNotUndoAnInvalidation() throws IOException {
    long id = begin();
    assertThat(ask(new Request.Invalidate(id))).isEqualTo(NOT_COMMITTED);
    assertThat(ask(new Request.Abort(id))).isEqualTo(NOT_COMMITTED);
    assertThat(invalid().contains(id)).isTrue();
    host = newHost();
    assertThat(invalid().contains(id)).isTrue();
  }

  @Test
  public void t11_outcomesOutlastTheJournalAndTheHost() throws IOException {
    long committed = begin();
    long aborted = begin();
    long invalidated = begin();
    long open = begin();
    assertThat(commit(committed)).isEqualTo(COMMITTED);
    assertThat(ask(new Request.Abort(aborted))).isEqualTo(NOT_COMMITTED);
    assertThat(ask(new Request.Invalidate(invalidated))).isEqualTo(NOT_COMMITTED);
    long last = 0;
    for (int i = 0; i < 1_500; i++) {
      last = begin();
      assertThat(commit(last)).isEqualTo(COMMITTED);
    }
    region.flush(true);
    host = newHost();

    assertThat(ask(new Request.Abort(committed))).isEqualTo(COMMITTED);
    assertThat(commit(aborted)).isEqualTo(NOT_COMMITTED);
    assertThat(commit(invalidated)).isEqualTo(NOT_COMMITTED);
    assertThat(ask(new Request.GetOutcome(open))).isEqualTo(new Reply.Status(Outcome.OPEN));
    assertThat(ask(new Request.GetOutcome(12_345)))
        .isEqualTo(new Reply.Status(Outcome.TOO_OLD_TO_KNOW));
    assertThat(begin()).isGreaterThan(last);
  }

  @Test
  public void pinsAndPrunesOutlastTheHost() throws IOException {
    long pinned = begin();
    long plain = begin();
    assertThat(ask(new Request.Pin(pinned))).isEqualTo(new Reply.Status(Outcome.OPEN));
    IdSet both = IdSet.of(pinned, plain);
    for (long id : List.of(pinned, plain)) {
      assertThat(ask(new Request.Invalidate(id))).isEqualTo(NOT_COMMITTED);
    }
    host = newHost();
    assertThat(ask(new Request.Prune(both))).isEqualTo(new Reply.Ids(IdSet.of(plain)));
    host = newHost();
    assertThat(invalid().ids()).isEqualTo(IdSet.of(pinned));
    assertThat(commit(plain)).isEqualTo(NOT_COMMITTED);
    assertThat(ask(new Request.GetPrunable())).isEqualTo(new Reply.Ids(IdSet.EMPTY));

    assertThat(ask(new Request.Unpin(both))).isEqualTo(new Reply.Ids(IdSet.of(pinned)));
    host = newHost();
    assertThat(ask(new Request.GetPrunable())).isEqualTo(new Reply.Ids(IdSet.of(pinned)));
  }

  @Test
  public void aRepeatedBeginStartsOneTransaction() throws IOException {
    Request begin = new Request.Begin(42, LEASE_MILLIS, false);
    assertThat(ask(begin)).isEqualTo(ask(begin));
  }

  @Test
  public void aLeaseThatIsNotRenewedEndsItsTransactionDurably() throws IOException {
    long renewed = begin();
    long silent = begin();
    nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(LEASE_MILLIS - 1));
    assertThat(ask(new Request.Renew(renewed, LEASE_MILLIS)))
        .isEqualTo(new Reply.Status(Outcome.OPEN));
    nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(LEASE_MILLIS / 2));
    assertThat(invalid().ids()).isEqualTo(IdSet.of(silent));
    host = newHost();
    assertThat(commit(silent)).isEqualTo(NOT_COMMITTED);
    assertThat(commit(renewed)).isEqualTo(COMMITTED);
  }

  private TransactionHost newHost() {
    RegionStorage storage = new RegionStorage(region);
    HostRegion hooked =
        new HostRegion() {
          @Override
          public long lastUsedId() {
            return 0;
          }

          @Override
          public void put(List<Put> puts) throws IOException {
            beforeWrite.run();
            storage.put(puts);
            afterWrite.run();
          }

          @Override
          public List<byte[]> values(Scan scan) throws IOException {
            return storage.values(scan);
          }
        };
    return new TransactionHost(
        hooked,
        new Ticker() {
          @Override
          public long read() {
            return nanos.get();
          }
        });
  }

  private Reply ask(Request request) throws IOException {
    return host.answer(Caller.ANYONE, new Call(0, List.of(request))).replies().get(0);
  }

  private long begin() throws IOException {
    return ((Reply.Begun) ask(new Request.Begin(tokens.incrementAndGet(), LEASE_MILLIS, false)))
        .id();
  }

  private Snapshot snapshot() throws IOException {
    return ((Reply.State) ask(new Request.GetState())).snapshot();
  }

  private Reply commit(long id, long... rows) throws IOException {
    return ask(new Request.Commit(id, IdSet.of(rows), IdSet.EMPTY, false));
  }

  private InvalidList invalid() throws IOException {
    return host.answer(Caller.ANYONE, new Call(-1, List.of())).invalid();
  }

  private static void fail() throws IOException {
    throw new IOException("The disk is full.");
  }
}
