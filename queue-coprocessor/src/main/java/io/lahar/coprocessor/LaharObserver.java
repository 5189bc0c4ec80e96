package io.lahar.coprocessor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Attachment;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.Probe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.CoreCoprocessor;
import org.apache.hadoop.hbase.coprocessor.HasRegionServerServices;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.util.CommonFSUtils;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.jspecify.annotations.Nullable;

/**
 * What all of Lahar's coprocessors do: hold a link to the cluster, and guard the region's writes.
 */
@CoreCoprocessor // For the server's ZooKeeper session and its grants.
abstract class LaharObserver implements RegionCoprocessor, RegionObserver {
  /** HBase's setting for an fsync of every write. Lahar's own follow it, or else the copies. */
  private static final String FSYNC_SETTING = "hbase.wal.hsync";

  /** A hook's work. */
  interface Hook<T> {
    T run() throws IOException;
  }

  private final List<Chore> chores = new CopyOnWriteArrayList<>();
  private @Nullable ClusterLink link;
  private @Nullable Rights rights;
  private boolean isCopy;
  private Durability durability = Durability.SYNC_WAL;
  private volatile boolean online;

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  @SuppressWarnings({
    "rawtypes",
    "deprecation"
  }) // HBase's signature, and its only way to the server.
  public void start(CoprocessorEnvironment environment) {
    RegionCoprocessorEnvironment region = (RegionCoprocessorEnvironment) environment;
    Configuration settings = region.getConfiguration();
    if (settings.getBoolean(FSYNC_SETTING, hasOneCopy(settings))) {
      durability = Durability.FSYNC_WAL;
    }
    RegionServerServices server = ((HasRegionServerServices) region).getRegionServerServices();
    rights = new Rights(region, server);
    link =
        Coprocessors.of(region.getRegion().getTableDescriptor())
            .map(attachment -> ClusterLink.acquire(server, settings, attachment.owner()))
            .orElse(null);
    isCopy = link == null;
  }

  @Override
  @SuppressWarnings("rawtypes") // HBase's signature.
  public void stop(CoprocessorEnvironment environment) {
    chores.forEach(Chore::close);
    if (link != null) {
      link.release();
      link = null;
    }
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    online = !isCopy;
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
  }

  @Override
  public void postGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result) {
    if (get.getAttribute(Probe.ATTRIBUTE) != null && !isCopy) {
      Attachment own = Coprocessors.of(descriptor(context)).orElseThrow();
      result.clear();
      result.add(
          new Probe(own.owner().name(), Strings.nullToEmpty(own.jar()), System.currentTimeMillis())
              .toCell(get.getRow()));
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

  /** HBase would test the condition on cells that were never committed. */
  @Override
  public CheckAndMutateResult preCheckAndMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate write,
      CheckAndMutateResult result)
      throws IOException {
    throw plainWrite(context);
  }

  @Override
  public void preBulkLoadHFile(
      ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> files)
      throws IOException {
    throw plainWrite(context);
  }

  /** The chore runs until the region closes. */
  final void schedule(String name, Duration usualPause, Chore.Round round) {
    if (!isCopy) {
      chores.add(new Chore(name, usualPause, round));
    }
  }

  static TableDescriptor descriptor(ObserverContext<RegionCoprocessorEnvironment> context) {
    return context.getEnvironment().getRegion().getTableDescriptor();
  }

  final Rights rights() {
    return requireNonNull(rights);
  }

  /** Whether the table was cloned from a snapshot, and belongs to no installation. */
  final boolean isCopy() {
    return isCopy;
  }

  final ClusterLink link() throws IOException {
    ClusterLink current = link;
    if (isCopy) {
      throw new DoNotRetryIOException(
          "This table is a clone of a transactional one, and Lahar cannot tell which of its cells were committed. Use 'lahar backup' and 'lahar restore'.");
    } else if (current == null) {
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
    } catch (RuntimeException e) {
      throw asIoException(e);
    }
  }

  static IOException asIoException(RuntimeException error) {
    return error instanceof RefusedException
        ? new DoNotRetryIOException(error.getMessage(), error)
        : new IOException(error.getMessage(), error);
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
