package io.lahar.coprocessor;

import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.host.HostRegion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.apache.hadoop.hbase.ipc.RpcServer;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.regionserver.Region;

/** Gives the transaction host its region, without an RPC. */
public final class RegionStorage implements HostRegion {
  private final Region region;

  public RegionStorage(Region region) {
    this.region = region;
  }

  @Override
  public long lastUsedId() {
    return Long.parseLong(region.getTableDescriptor().getValue(LAST_USED_ID));
  }

  @Override
  public void put(List<Put> puts) throws IOException {
    // The guard gets these past the coprocessor, which also sets their durability.
    Put[] guarded = puts.stream().map(Guard::add).toArray(Put[]::new);
    for (OperationStatus status : forAllCallers(() -> region.batchMutate(guarded))) {
      if (status.getOperationStatusCode() != HConstants.OperationStatusCode.SUCCESS) {
        throw new IOException("Cannot write the host's state: " + status.getExceptionMsg());
      }
    }
  }

  @Override
  public List<byte[]> values(Scan scan) throws IOException {
    return forAllCallers(() -> {
      List<byte[]> values = new ArrayList<>();
      Cells.forEach(region, scan, cell -> values.add(CellUtil.cloneValue(cell)));
      return values;
    });
  }

  // One caller's thread works for a whole batch, and HBase would give up when that caller does.
  private static <T> T forAllCallers(LaharObserver.Hook<T> work) throws IOException {
    Optional<RpcCall> call = RpcServer.unsetCurrentCall();
    try {
      return work.run();
    } finally {
      call.ifPresent(RpcServer::setCurrentCall);
    }
  }
}
