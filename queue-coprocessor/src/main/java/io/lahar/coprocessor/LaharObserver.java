package io.lahar.coprocessor;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Guard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.jspecify.annotations.Nullable;

/**
 * What all of Lahar's coprocessors do: hold a link to the cluster, and guard the region's writes.
 */
abstract class LaharObserver implements RegionCoprocessor, RegionObserver {
  /** HBase's setting for an fsync of every write. Lahar's own follow it, or else the copies. */
  private static final String FSYNC_SETTING = "hbase.wal.hsync";

  /** A hook's work. */
  interface Hook<T> {
    T run() throws IOException;
  }

  private @Nullable ClusterLink link;
  private Durability durability = Durability.SYNC_WAL;
  private volatile boolean online;

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  @SuppressWarnings("rawtypes") // HBase's signature.
  public void start(CoprocessorEnvironment environment) {
    RegionCoprocessorEnvironment region = (RegionCoprocessorEnvironment) environment;
    Configuration settings = region.getConfiguration();
    if (settings.getBoolean(FSYNC_SETTING, hasOneCopy(settings))) {
      durability = Durability.FSYNC_WAL;
    }
    link = ClusterLink.acquire(region);
  }

  @Override
  @SuppressWarnings("rawtypes") // HBase's signature.
  public void stop(CoprocessorEnvironment environment) {
    if (link != null) {
      link.release();
      link = null;
    }
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    online = true;
  }

  @Override
  public void preClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean abort) {
    online = false;
  }

  @Override
  public void prePut(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Put put,
      WALEdit edit,
      Durability asked)
      throws IOException {
    admit(context, put);
    if (isLate(put)) {
      throw new DoNotRetryIOException("Refused: " + Guard.TRANSACTION_ENDED + ".");
    }
  }

  @Override
  public void preDelete(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Delete delete,
      WALEdit edit,
      Durability asked)
      throws IOException {
    admit(context, delete);
  }

  @Override
  public @Nullable Result preAppend(
      ObserverContext<RegionCoprocessorEnvironment> context, Append append) throws IOException {
    throw plainWrite(context);
  }

  @Override
  public @Nullable Result preIncrement(
      ObserverContext<RegionCoprocessorEnvironment> context, Increment increment)
      throws IOException {
    throw plainWrite(context);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    throw plainWrite(context);
  }

  /** A late write could bring back a cell whose later deletion has already been cleaned away. */
  boolean isLate(Put put) throws IOException {
    return link().knowsEnded(put.getTimestamp());
  }

  final ClusterLink link() throws IOException {
    ClusterLink current = link;
    if (current == null) {
      throw new IOException("The region is closing.");
    }
    return current;
  }

  /** While a region opens or closes, the regions that it would ask may be doing the same. */
  final boolean isOnline() {
    return online;
  }

  /** HBase unloads a coprocessor that throws an unchecked exception, so none may get out. */
  @CanIgnoreReturnValue
  static <T> T checked(Hook<T> hook) throws IOException {
    try {
      return hook.run();
    } catch (RefusedException e) {
      throw new DoNotRetryIOException(e.getMessage(), e);
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void admit(ObserverContext<RegionCoprocessorEnvironment> context, Mutation write)
      throws IOException {
    if (!Guard.remove(write)) {
      throw plainWrite(context);
    }
    write.setDurability(durability);
  }

  private static IOException plainWrite(ObserverContext<RegionCoprocessorEnvironment> context) {
    return new DoNotRetryIOException(
        "Table "
            + context.getEnvironment().getRegionInfo().getTable()
            + " is enabled for transactions, so write to it through Lahar's tx.table(...).");
  }

  private static boolean hasOneCopy(Configuration settings) {
    try {
      return CommonFSUtils.getWALFileSystem(settings)
              .getDefaultReplication(CommonFSUtils.getWALRootDir(settings))
          <= 1;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
