package io.lahar.coprocessor;

import com.google.common.base.Ticker;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.host.TransactionHost;
import io.lahar.tx.internal.protocol.Answer;
import io.lahar.tx.internal.protocol.Call;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/**
 * Runs the transaction host and the cluster's chores, in the one region of the transactions table.
 */
public final class HostCoprocessor extends LaharObserver {
  private volatile @Nullable TransactionHost host;

  @Override
  @SuppressWarnings("rawtypes") // HBase's signature.
  public void start(CoprocessorEnvironment environment) {
    super.start(environment);
    Region region = ((RegionCoprocessorEnvironment) environment).getRegion();
    if (region.getRegionInfo().getStartKey().length + region.getRegionInfo().getEndKey().length
        == 0) {
      host = new TransactionHost(new RegionStorage(region), Ticker.systemTicker());
    }
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    super.postOpen(context);
    schedule("housekeeper", Housekeeper.PAUSE, new Housekeeper(() -> link().client()));
    schedule("sweeper", Sweeper.PAUSE, new Sweeper(() -> link().client()));
    schedule("janitor", Janitor.PAUSE, new Janitor(() -> link().client()));
    schedule("expirer", Expirer.PAUSE, new Expirer(() -> link().client()));
    schedule("backlog-gate", BacklogGate.PAUSE, new BacklogGate(() -> link().client()));
  }

  /** Calling the host takes the right WRITE, which must not let a client rewrite the log. */
  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    for (int i = 0; i < batch.size(); i++) {
      if (context.getCaller().isPresent() && !(batch.getOperation(i) instanceof Append)) {
        throw new DoNotRetryIOException("Only Lahar's transaction host writes to its table.");
      }
    }
  }

  /** Answers the call in an Append, and keeps HBase from storing it. */
  @Override
  public Result preAppend(ObserverContext<RegionCoprocessorEnvironment> context, Append append)
      throws IOException {
    rights().requireWrite(context);
    TransactionHost current = host;
    List<Cell> cells = append.getFamilyCellMap().get(Guard.FAMILY);
    if (current == null) {
      throw new DoNotRetryIOException(
          "The transactions table was split. Merge it into one region.");
    } else if (cells == null || cells.size() != 1) {
      throw new DoNotRetryIOException("This Append is not a call to Lahar's transaction host.");
    }
    // Questions write nothing to the log, so HBase would let a deposed host answer them.
    link().tenure().check();
    Answer answer =
        checked(() ->
            current.answer(
                rights().callerOf(context), Call.decode(CellUtil.cloneValue(cells.get(0)))));
    context.bypass();
    byte[] qualifier = HConstants.EMPTY_BYTE_ARRAY;
    return Result.create(
        List.of(new KeyValue(append.getRow(), Guard.FAMILY, qualifier, 0L, answer.encode())));
  }
}
