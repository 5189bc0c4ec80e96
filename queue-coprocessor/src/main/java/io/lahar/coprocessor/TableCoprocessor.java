package io.lahar.coprocessor;

import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Probe;
import io.lahar.tx.internal.ReadView;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.PackagePrivateFieldAccessor;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.RegionReplicaUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.io.TimeRange;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a table transactional: a read gets the newest version that it may see, and flushes and
 * compactions drop the versions that nobody can.
 *
 * <p>The table itself keeps every version, so a region that opens without this loses none.
 */
public final class TableCoprocessor extends DataObserver {
  private static final Logger LOG = LoggerFactory.getLogger(TableCoprocessor.class);
  private static final long LATEST_READ_POINT = -1;
  private static final long NO_TRANSACTION = -1;

  private final PlainReads plainReads = new PlainReads();

  /** A family that was added or altered since the table was enabled may be unfit. */
  @Override
  public void prePut(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Put put,
      WALEdit edit,
      Durability asked)
      throws IOException {
    super.prePut(context, put, edit, asked);
    TableDescriptor table = descriptor(context);
    if (Coprocessors.isDisabling(table)) {
      throw new DoNotRetryIOException(
          "Table " + table.getTableName() + " is being disabled for transactions.");
    }
    for (byte[] name : put.getFamilyCellMap().keySet()) {
      Optional<String> fault =
          Optional.ofNullable(table.getColumnFamily(name)).flatMap(Families::faultOf);
      if (fault.isPresent()) {
        throw new DoNotRetryIOException(
            "Table "
                + table.getTableName()
                + " must be enabled for transactions again: "
                + fault.get()
                + ".");
      }
    }
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result)
      throws IOException {
    if (get.getAttribute(Probe.ATTRIBUTE) == null) {
      link().tenure().check();
      showVisible(context, get, get.getTimeRange(), get.getMaxVersions());
      get.readAllVersions();
    }
  }

  @Override
  public void postGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result) {
    super.postGetOp(context, get, result);
    if (get.getAttribute(ReadView.ATTRIBUTE) != null) {
      result.add(Guard.proof(get.getRow()));
    }
    plainReads.end(get);
  }

  @Override
  void prepareScan(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    if (!scan.isRaw()) {
      Guard.remove(scan, descriptor(context));
      // A plain scan that reopens gets a new view, under which it must see rollbacks' Deletes too.
      PackagePrivateFieldAccessor.setMvccReadPoint(scan, LATEST_READ_POINT);
      showVisible(context, scan, scan.getTimeRange(), scan.getMaxVersions());
      scan.readAllVersions();
    }
  }

  @Override
  public RegionScanner postScannerOpen(
      ObserverContext<RegionCoprocessorEnvironment> context, Scan scan, RegionScanner scanner) {
    plainReads.continueAs(scan, scanner);
    return scanner;
  }

  @Override
  public void postScannerClose(
      ObserverContext<RegionCoprocessorEnvironment> context, InternalScanner scanner) {
    plainReads.end(scanner);
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker) {
    return cleaning(context, store, scanner, List.of(), false);
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      ScanType scanType,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    boolean allFiles = scanType == ScanType.COMPACT_DROP_DELETES;
    return cleaning(context, store, scanner, request.getFiles(), allFiles);
  }

  private void showVisible(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Query read,
      TimeRange times,
      int versions)
      throws IOException {
    if (!RegionReplicaUtil.isDefaultReplica(context.getEnvironment().getRegionInfo())) {
      throw new IOException(
          "A secondary replica may lack a rollback, so it serves no transactional table.");
    }
    if (!times.isAllTime() || !read.getColumnFamilyTimeRange().isEmpty()) {
      throw new DoNotRetryIOException(
          "Table "
              + descriptor(context).getTableName()
              + " is enabled for transactions, so its timestamps are not times, and a read cannot ask for a range of them.");
    }
    if (read.getAttribute(ReadView.ATTRIBUTE) != null) {
      rights().requireRead(context);
    }
    LongPredicate visible = checked(() -> visibility(read));
    Filter filter =
        new VisibilityFilter(
            visible,
            new Retention(descriptor(context), Instant.now()),
            versions,
            read.getFilter() != null);
    read.setFilter(read.getFilter() == null ? filter : new FilterList(filter, read.getFilter()));
  }

  // A plain read has no view, and sees what is committed now.
  private LongPredicate visibility(Query read) throws IOException {
    byte[] encodedView = read.getAttribute(ReadView.ATTRIBUTE);
    if (encodedView == null) {
      ClusterLink.HostView now = plainReads.start(read, link());
      return visibleTo(NO_TRANSACTION, now.snapshot(), now.invalid().ids());
    }
    ReadView view = ReadView.decode(encodedView);
    IdSet invalid =
        view.invalid() != null ? view.invalid() : link().invalidIds(view.invalidVersion());
    return visibleTo(view.transactionId(), view.snapshot(), invalid);
  }

  private InternalScanner cleaning(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      Collection<? extends StoreFile> inputs,
      boolean allFiles) {
    if (!isOnline()) {
      return scanner;
    }
    try {
      // In this order: whatever the host reports as ended has already sent its rollback.
      ClusterLink.HostView view = link().view().refreshed();
      Elsewhere elsewhere = Elsewhere.survey(context.getEnvironment().getRegion(), store, inputs);
      long seenByAll = plainReads.seenByAll(view.seenByAll());
      Retention retention = new Retention(descriptor(context), TransactionIds.timeOf(seenByAll));
      VersionCleaner cleaner =
          new VersionCleaner(seenByAll, view.invalid(), elsewhere, retention, allFiles);
      boolean makePlain =
          Coprocessors.isDisabling(descriptor(context)) && allFiles && elsewhere.isEmpty();
      return new RewritingScanner(
          scanner, makePlain ? new PlainTimestamps(cleaner, seenByAll) : cleaner);
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot tell which versions are needed, so all are kept for now", e);
      return scanner;
    }
  }

  private static LongPredicate visibleTo(long ownId, Snapshot snapshot, IdSet invalid) {
    return id -> id == ownId || (snapshot.hasEnded(id) && !invalid.contains(id));
  }
}
