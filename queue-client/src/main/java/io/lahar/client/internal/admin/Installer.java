package io.lahar.client.internal.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.host.HostRegion;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.jspecify.annotations.Nullable;

/** Creates the namespace and those of Lahar's tables that are missing. */
final class Installer {
  static final Duration LONGEST_SCHEMA_CHANGE = Duration.ofMinutes(30);

  private static final String SPLIT_POLICIES = "org.apache.hadoop.hbase.regionserver.";
  private static final int SALTS = 256;
  private static final int EVENT_REGIONS_PER_SERVER = 2;

  // Cursors and the journal rewrite a few rows all the time, so most of a flush is old versions.
  private static final long SMALL_FLUSH_BYTES = 16 << 20;

  private final Cluster cluster;
  private final Namespace namespace;
  private final @Nullable String jar;

  Installer(Cluster cluster, @Nullable String jar) {
    this.cluster = cluster;
    this.jar = jar;
    namespace = cluster.namespace();
  }

  void install() {
    AsyncAdmin admin = cluster.admin();
    createUnlessExists(
        namespace.transactions(),
        admin.createNamespace(NamespaceDescriptor.create(namespace.name()).build()));
    int servers = cluster.join(namespace.events(), admin.getRegionServers()).size();
    Map<TableName, CompletableFuture<Void>> creations =
        Map.of(
            namespace.transactions(), create(transactions(), 1),
            namespace.catalog(), create(records(namespace.catalog()), 1),
            namespace.cursors(), create(records(namespace.cursors()), servers),
            namespace.events(), create(events(), servers * EVENT_REGIONS_PER_SERVER));
    creations.forEach(this::createUnlessExists);
  }

  private TableDescriptorBuilder transactions() {
    return table(namespace.transactions(), Coprocessors.HOST)
        .setColumnFamily(family(HostRegion.JOURNAL_FAMILY).build())
        .setColumnFamily(
            family(HostRegion.OUTCOMES_FAMILY)
                .setTimeToLive((int) Outcome.WINDOW.toSeconds())
                .build())
        .setSplitEnabled(false)
        .setMemStoreFlushSize(SMALL_FLUSH_BYTES);
  }

  private TableDescriptorBuilder records(TableName name) {
    return table(name, Coprocessors.TABLE)
        .setColumnFamily(Families.transactional(family(Catalog.FAMILY).build()))
        .setMemStoreFlushSize(SMALL_FLUSH_BYTES);
  }

  // The default policy splits a young table early, which a passing backlog does not call for.
  private TableDescriptorBuilder events() {
    return table(namespace.events(), Coprocessors.EVENTS)
        .setColumnFamily(family(PackBuffer.FAMILY).setBloomFilterType(BloomType.NONE).build())
        .setRegionSplitPolicyClassName(SPLIT_POLICIES + "ConstantSizeRegionSplitPolicy");
  }

  private TableDescriptorBuilder table(TableName name, String coprocessor) {
    // The normalizer would merge the regions of a table that is nearly empty when all is well.
    return Coprocessors.attach(TableDescriptorBuilder.newBuilder(name), coprocessor, namespace, jar)
        .setNormalizationEnabled(false);
  }

  /** Splits the table evenly by the salt that starts each row. */
  private CompletableFuture<Void> create(TableDescriptorBuilder table, int wantedRegions) {
    int regions = Math.min(wantedRegions, SALTS);
    byte[][] splits =
        IntStream.range(1, regions)
            .mapToObj(i -> new byte[] {(byte) (i * SALTS / regions)})
            .toArray(byte[][]::new);
    return splits.length == 0
        ? cluster.admin().createTable(table.build())
        : cluster.admin().createTable(table.build(), splits);
  }

  private void createUnlessExists(TableName table, CompletableFuture<Void> creation) {
    try {
      Cluster.await(creation, LONGEST_SCHEMA_CHANGE);
    } catch (IOException e) {
      if (!(e instanceof TableExistsException || e instanceof NamespaceExistException)) {
        throw cluster.translate(table, e);
      }
    }
  }

  private static ColumnFamilyDescriptorBuilder family(String name) {
    return ColumnFamilyDescriptorBuilder.newBuilder(name.getBytes(UTF_8));
  }
}
