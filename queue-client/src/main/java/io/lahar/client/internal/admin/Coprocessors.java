package io.lahar.client.internal.admin;

import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** Names Lahar's coprocessors in table descriptors. */
final class Coprocessors {
  static final String HOST = "io.lahar.coprocessor.HostCoprocessor";
  static final String EVENTS = "io.lahar.coprocessor.EventsCoprocessor";
  static final String TABLE = "io.lahar.coprocessor.TableCoprocessor";

  private Coprocessors() {}

  /** With no jar, the class must be on the RegionServers' class path. */
  static TableDescriptorBuilder attach(
      TableDescriptorBuilder table, String className, Namespace namespace, @Nullable String jar) {
    if (table.build().hasCoprocessor(className)) {
      table.removeCoprocessor(className);
    }
    try {
      // By default, a coprocessor that fails to load takes its whole server down.
      return table
          .setValue("hbase.coprocessor.abortonerror", "false")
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

  static Optional<CoprocessorDescriptor> find(TableDescriptor table, String className) {
    return table.getCoprocessorDescriptors().stream()
        .filter(coprocessor -> coprocessor.getClassName().equals(className))
        .findAny();
  }
}
