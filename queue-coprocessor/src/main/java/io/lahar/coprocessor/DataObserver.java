package io.lahar.coprocessor;

import io.lahar.tx.internal.Guard;
import java.io.IOException;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.wal.WALEdit;

/** A coprocessor of a table that transactions write to. It keeps their late writes out. */
abstract class DataObserver extends LaharObserver {
  private final LateWrites lateWrites = new LateWrites();

  /** Adapts any scan but a sweep. */
  abstract void prepareScan(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException;

  @Override
  public final void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    link().tenure().check();
    if (scan.getAttribute(Sweeper.ATTRIBUTE) == null) {
      prepareScan(context, scan);
    } else {
      Guard.remove(scan, descriptor(context));
      lateWrites.fence(link());
    }
  }

  @Override
  public void prePut(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Put put,
      WALEdit edit,
      Durability asked)
      throws IOException {
    super.prePut(context, put, edit, asked);
    lateWrites.prepare(link());
  }

  @Override
  public void preBatchMutate(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch)
      throws IOException {
    lateWrites.enter(link(), batch);
  }

  @Override
  public void postBatchMutateIndispensably(
      ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch,
      boolean success) {
    lateWrites.leave();
  }
}
