package io.lahar.client.internal.admin;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** Asks HBase's master for changes to tables, and waits for them. */
final class SchemaChanges {
  static final Duration LONGEST = Duration.ofMinutes(30);

  private final Cluster cluster;

  SchemaChanges(Cluster cluster) {
    this.cluster = cluster;
  }

  void ensureNamespace(String name) {
    // Creating one takes a global right, which its administrator need not have.
    if (!cluster
        .join(cluster.namespace().catalog(), cluster.admin().listNamespaces())
        .contains(name)) {
      await(
          cluster.admin().createNamespace(NamespaceDescriptor.create(name).build()),
          NamespaceExistException.class);
    }
  }

  boolean exists(TableName table) {
    return cluster.join(table, cluster.admin().tableExists(table));
  }

  @CanIgnoreReturnValue
  TableDescriptor descriptorOf(TableName table) {
    return cluster.join(table, cluster.admin().getDescriptor(table));
  }

  void modify(TableDescriptorBuilder table) {
    await(cluster.admin().modifyTable(table.build()));
  }

  boolean isForbidden(TableName table) {
    try {
      await(cluster.admin().getDescriptor(table).thenAccept(_ -> {}), TableNotFoundException.class);
      return false;
    } catch (RefusedException e) {
      if (e.getCause() instanceof AccessDeniedException) {
        return true;
      }
      throw e;
    }
  }

  void takeOffline(TableName table) {
    await(cluster.admin().disableTable(table), TableNotEnabledException.class);
  }

  void dropIfExists(TableName table) {
    if (exists(table)) {
      takeOffline(table);
      await(cluster.admin().deleteTable(table));
    }
  }

  /** Whether a raw scan finds any cell with a timestamp from the given one on. */
  boolean hasCellFrom(TableName table, long timestamp) {
    try {
      // Each store file knows its range of timestamps, so those without such a cell are not read.
      Scan scan = new Scan().setRaw(true).setTimeRange(timestamp, Long.MAX_VALUE).setOneRowLimit();
      return !cluster.join(table, cluster.reader(table).scanAll(scan), LONGEST).isEmpty();
    } catch (IOException e) {
      throw cluster.translate(table, e);
    }
  }

  void await(CompletableFuture<Void> change, Class<?>... harmless) {
    try {
      Cluster.await(change, LONGEST);
    } catch (IOException e) {
      if (Stream.of(harmless).noneMatch(kind -> kind.isInstance(e))) {
        throw cluster.translate(cluster.namespace().transactions(), e);
      }
    }
  }
}
