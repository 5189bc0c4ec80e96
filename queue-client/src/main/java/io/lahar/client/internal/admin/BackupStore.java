package io.lahar.client.internal.admin;

import io.lahar.client.BackupSummary;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.LaharException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.Backoff;
import io.lahar.tx.internal.client.Cluster;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.SnapshotDescription;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.snapshot.HBaseSnapshotException;
import org.apache.hadoop.hbase.snapshot.SnapshotExistsException;

/**
 * Backups as HBase keeps them: a snapshot of each table, and last of all one of a scratch table
 * that holds the manifest. So HBase's own tools can move a backup to another cluster.
 */
final class BackupStore {
  private static final String MANIFEST_PREFIX = "lahar-backup-";
  private static final byte[] KEY = {'m'};

  private final Cluster cluster;
  private final SchemaChanges schema;

  BackupStore(Cluster cluster) {
    this.cluster = cluster;
    schema = new SchemaChanges(cluster);
  }

  static String snapshotName(String backup, int table) {
    return "lahar-table" + table + "-" + backup;
  }

  List<BackupSummary> list() {
    return snapshots(MANIFEST_PREFIX + ".*").stream()
        .map(found ->
            new BackupSummary(
                found.getName().substring(MANIFEST_PREFIX.length()),
                Instant.ofEpochMilli(found.getCreationTime())))
        .sorted(Comparator.comparing(BackupSummary::finished))
        .toList();
  }

  /** In the order of their names, which puts the manifest first. */
  List<String> snapshotsOf(String backup) {
    return snapshots("lahar-(backup|table\\d+)-" + Pattern.quote(backup)).stream()
        .map(SnapshotDescription::getName)
        .sorted()
        .toList();
  }

  void delete(String backup) {
    snapshotsOf(backup).forEach(name -> schema.await(cluster.admin().deleteSnapshot(name)));
  }

  /** HBase fails a snapshot when a region moves or splits meanwhile, so this tries again. */
  void takeSnapshot(String name, TableName table) {
    Backoff backoff = null;
    while (true) {
      try {
        cluster.join(table, cluster.admin().snapshot(name, table), SchemaChanges.LONGEST);
        return;
      } catch (LaharException e) {
        if (e.getCause() instanceof SnapshotExistsException && backoff != null) {
          return;
        }
        backoff = backoff == null ? new Backoff(cluster.settings().timeout()) : backoff;
        boolean passing =
            e instanceof ClusterUnavailableException
                || e.getCause() instanceof HBaseSnapshotException;
        if (!passing || e.getCause() instanceof SnapshotExistsException || !backoff.pause()) {
          throw e;
        }
      }
    }
  }

  void writeManifest(String backup, Manifest manifest) {
    TableName scratch = newScratchName();
    try {
      schema.await(
          cluster
              .admin()
              .createTable(
                  TableDescriptorBuilder.newBuilder(scratch)
                      .setColumnFamily(ColumnFamilyDescriptorBuilder.of(KEY))
                      .build()));
      cluster.join(
          scratch,
          cluster.reader(scratch).put(new Put(KEY).addColumn(KEY, KEY, manifest.encode())));
      takeSnapshot(MANIFEST_PREFIX + backup, scratch);
    } finally {
      schema.dropIfExists(scratch);
    }
  }

  /** Throws unless every snapshot of the backup is there. */
  Manifest readManifest(String backup) {
    List<String> present = snapshotsOf(backup);
    if (!present.contains(MANIFEST_PREFIX + backup)) {
      throw new NotFoundException(
          present.isEmpty()
              ? "There is no backup '" + backup + "'."
              : "Backup '"
                  + backup
                  + "' is not complete: it lacks the snapshot "
                  + MANIFEST_PREFIX
                  + backup
                  + ".");
    }
    schema.ensureNamespace(cluster.namespace().name());
    TableName scratch = newScratchName();
    Manifest manifest;
    try {
      schema.await(cluster.admin().cloneSnapshot(MANIFEST_PREFIX + backup, scratch));
      manifest =
          Manifest.decode(cluster.join(scratch, cluster.reader(scratch).get(new Get(KEY))).value());
    } finally {
      schema.dropIfExists(scratch);
    }
    for (int table = 0; table < manifest.tables().size(); table++) {
      if (!present.contains(snapshotName(backup, table))) {
        throw new NotFoundException(
            "Backup '"
                + backup
                + "' is not complete: it lacks the snapshot "
                + snapshotName(backup, table)
                + ".");
      }
    }
    return manifest;
  }

  private List<SnapshotDescription> snapshots(String pattern) {
    return cluster.join(
        cluster.namespace().catalog(), cluster.admin().listSnapshots(Pattern.compile(pattern)));
  }

  private TableName newScratchName() {
    return TableName.valueOf(cluster.namespace().name(), "manifest-" + UUID.randomUUID());
  }
}
