package io.lahar.client.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.client.Event;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.host.HostRegion;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;

/** Lahar's own tables, without their coprocessors. */
final class Schema {
  private static final int SALTS = 256;
  private static final int EVENT_REGIONS_PER_SERVER = 2;

  // Cursors and the journal rewrite a few rows all the time, so most of a flush is old versions.
  private static final long SMALL_FLUSH_BYTES = 16 << 20;

  /** A table to create. */
  record Blueprint(TableDescriptor table, String coprocessor, int regions) {
    /** Splits the table evenly by the salt that starts each row. */
    byte[][] splits() {
      int count = Math.min(regions, SALTS);
      return IntStream.range(1, count)
          .mapToObj(i -> new byte[] {(byte) (i * SALTS / count)})
          .toArray(byte[][]::new);
    }
  }

  private Schema() {}

  static List<Blueprint> of(Namespace namespace, int servers) {
    return List.of(
        host(namespace, 0),
        new Blueprint(records(namespace.catalog()), Coprocessors.TABLE, 1),
        new Blueprint(records(namespace.cursors()), Coprocessors.TABLE, servers),
        new Blueprint(records(namespace.waiting()), Coprocessors.TABLE, servers),
        new Blueprint(records(namespace.routing()), Coprocessors.TABLE, servers),
        new Blueprint(sentKeys(namespace.sent()), Coprocessors.TABLE, servers),
        new Blueprint(
            events(namespace.events()), Coprocessors.EVENTS, servers * EVENT_REGIONS_PER_SERVER));
  }

  /** A table on which to try a jar. HBase deals a new table's regions round the servers. */
  static Blueprint trial(Namespace namespace, int servers) {
    return new Blueprint(
        records(TableName.valueOf(namespace.name(), "trial")), Coprocessors.TABLE, servers);
  }

  static Blueprint host(Namespace namespace, long lastUsedId) {
    return new Blueprint(transactions(namespace.transactions(), lastUsedId), Coprocessors.HOST, 1);
  }

  private static TableDescriptor transactions(TableName name, long lastUsedId) {
    return table(name)
        .setValue(HostRegion.LAST_USED_ID, Long.toString(lastUsedId))
        .setColumnFamily(family(HostRegion.JOURNAL_FAMILY).build())
        .setColumnFamily(
            family(HostRegion.OUTCOMES_FAMILY)
                .setTimeToLive((int) Outcome.WINDOW.toSeconds())
                .build())
        .setSplitEnabled(false)
        .setMemStoreFlushSize(SMALL_FLUSH_BYTES)
        .build();
  }

  private static TableDescriptor records(TableName name) {
    return table(name)
        .setColumnFamily(Families.transactional(family(Records.FAMILY).build()))
        .setMemStoreFlushSize(SMALL_FLUSH_BYTES)
        .build();
  }

  private static TableDescriptor sentKeys(TableName name) {
    return table(name)
        .setColumnFamily(
            Families.transactional(
                family(Records.FAMILY)
                    .setTimeToLive((int) Event.IDEMPOTENCY_WINDOW.toSeconds())
                    .build()))
        .build();
  }

  // The default policy splits a young table early, which a passing backlog does not call for.
  private static TableDescriptor events(TableName name) {
    return table(name)
        .setColumnFamily(family(PackBuffer.FAMILY).setBloomFilterType(BloomType.NONE).build())
        .setRegionSplitPolicyClassName(
            "org.apache.hadoop.hbase.regionserver.ConstantSizeRegionSplitPolicy")
        .build();
  }

  // The normalizer would merge the regions of a table that is nearly empty when all is well.
  private static TableDescriptorBuilder table(TableName name) {
    return TableDescriptorBuilder.newBuilder(name).setNormalizationEnabled(false);
  }

  private static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(name.getBytes(UTF_8));
  }
}
