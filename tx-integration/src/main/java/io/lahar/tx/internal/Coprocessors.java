package io.lahar.tx.internal;

import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** How table descriptors name Lahar's coprocessors. */
public final class Coprocessors {
  public static final String HOST = "io.lahar.coprocessor.HostCoprocessor";
  public static final String EVENTS = "io.lahar.coprocessor.EventsCoprocessor";
  public static final String TABLE = "io.lahar.coprocessor.TableCoprocessor";

  /** A table with this value takes no more writes, and its compactions make its cells plain. */
  public static final String DISABLING = "lahar.disabling";

  private static final String ABORT_ON_ERROR = "hbase.coprocessor.abortonerror";
  private static final Set<String> ALL = Set.of(HOST, EVENTS, TABLE);

  private Coprocessors() {}

  /** Replaces any that the table has. With no jar, the class must be on the servers' class path. */
  public static TableDescriptorBuilder attach(
      TableDescriptor table, String className, Namespace namespace, @Nullable String jar) {
    try {
      // By default, a coprocessor that fails to load takes its whole server down.
      return detach(table)
          .setValue(ABORT_ON_ERROR, "false")
          .setCoprocessor(
              CoprocessorDescriptorBuilder.newBuilder(className)
                  .setJarPath(jar)
                  .setProperty(Namespace.PROPERTY, namespace.name())
                  .build());
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot add the coprocessor " + className + ": " + e.getMessage(), e);
    }
  }

  public static TableDescriptorBuilder detach(TableDescriptor table) {
    TableDescriptorBuilder bare = TableDescriptorBuilder.newBuilder(table);
    find(table)
        .ifPresent(
            found -> bare.removeCoprocessor(found.getClassName()).removeValue(ABORT_ON_ERROR));
    return bare;
  }

  public static Optional<CoprocessorDescriptor> find(TableDescriptor table) {
    return table.getCoprocessorDescriptors().stream()
        .filter(coprocessor -> ALL.contains(coprocessor.getClassName()))
        .findAny();
  }

  /** The installation that the table is part of, or is enabled for. */
  public static Optional<Namespace> ownerOf(TableDescriptor table) {
    return find(table)
        .map(found -> found.getProperties().get(Namespace.PROPERTY))
        .map(Namespace::new);
  }

  public static boolean isDisabling(TableDescriptor table) {
    return table.getValue(DISABLING) != null;
  }
}
