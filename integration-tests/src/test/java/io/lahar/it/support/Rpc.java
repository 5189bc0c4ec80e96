package io.lahar.it.support;

import io.lahar.tx.internal.protocol.Call;
import io.lahar.tx.internal.protocol.Request;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** One call from a client to a server. */
public record Rpc(Message request) {
  public static Predicate<Rpc> asking(Class<? extends Request> kind) {
    return rpc -> rpc.hostRequests().stream().anyMatch(kind::isInstance);
  }

  public static Predicate<Rpc> writingTo(TableName table) {
    return rpc ->
        rpc.request() instanceof ClientProtos.MultiRequest multi
            && multi.getRegionActionList().stream()
                .anyMatch(region ->
                    isOf(table, region.getRegion().getValue().toByteArray())
                        && region.getAction(0).hasMutation());
  }

  public static Predicate<Rpc> scanning(TableName table) {
    return rpc ->
        rpc.request() instanceof ClientProtos.ScanRequest scan
            && scan.hasRegion()
            && isOf(table, scan.getRegion().getValue().toByteArray());
  }

  public static Predicate<Rpc> takingASnapshot() {
    return rpc -> rpc.request() instanceof MasterProtos.SnapshotRequest;
  }

  private List<Request> hostRequests() {
    if (request instanceof ClientProtos.MutateRequest mutate
        && mutate.getMutation().getMutateType() == ClientProtos.MutationProto.MutationType.APPEND) {
      return Call.decode(
              mutate.getMutation().getColumnValue(0).getQualifierValue(0).getValue().toByteArray())
          .requests();
    }
    return List.of();
  }

  private static boolean isOf(TableName table, byte[] regionName) {
    return RegionInfo.getTable(regionName).equals(table);
  }
}
