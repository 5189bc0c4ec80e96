package io.lahar.tx.internal;

import static java.util.Objects.requireNonNull;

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

  private static final String NAMESPACE_PROPERTY = "lahar.namespace";
  private static final String TABLE_PROPERTY = "lahar.table";
  private static final String ABORT_ON_ERROR = "hbase.coprocessor.abortonerror";
  private static final Set<String> ALL = Set.of(HOST, EVENTS, TABLE);

  private Coprocessors() {}

  /** Replaces any that the table has. */
  public static TableDescriptorBuilder attach(TableDescriptor table, Attachment attachment) {
    try {
      // By default, a coprocessor that fails to load takes its whole server down.
      return detach(table)
          .setValue(ABORT_ON_ERROR, "false")
          .setCoprocessor(
              CoprocessorDescriptorBuilder.newBuilder(attachment.className())
                  .setJarPath(attachment.jar())
                  .setProperty(NAMESPACE_PROPERTY, attachment.owner().name())
                  .setProperty(TABLE_PROPERTY, table.getTableName().getNameAsString())
                  .build());
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot add the coprocessor " + attachment.className() + ": " + e.getMessage(), e);
    }
  }

  public static TableDescriptorBuilder detach(TableDescriptor table) {
    TableDescriptorBuilder bare = TableDescriptorBuilder.newBuilder(table);
    find(table)
        .ifPresent(
            found -> bare.removeCoprocessor(found.getClassName()).removeValue(ABORT_ON_ERROR));
    return bare;
  }

  /**
   * Returns nothing for a table that was cloned from a snapshot under another name. Such a copy
   * inherits the coprocessor, but the installation knows nothing of its cells.
   */
  public static Optional<Attachment> of(TableDescriptor table) {
    return find(table)
        .filter(found ->
            table
                .getTableName()
                .getNameAsString()
                .equals(found.getProperties().get(TABLE_PROPERTY)))
        .map(found ->
            new Attachment(
                found.getClassName(),
                new Namespace(requireNonNull(found.getProperties().get(NAMESPACE_PROPERTY))),
                found.getJarPath().orElse(null)));
  }

  /** Where the table's coprocessor is loaded from, or null for the class path. */
  public static @Nullable String jarOf(TableDescriptor table) {
    return of(table).map(Attachment::jar).orElse(null);
  }

  public static boolean isDisabling(TableDescriptor table) {
    return table.getValue(DISABLING) != null;
  }

  private static Optional<CoprocessorDescriptor> find(TableDescriptor table) {
    return table.getCoprocessorDescriptors().stream()
        .filter(coprocessor -> ALL.contains(coprocessor.getClassName()))
        .findAny();
  }
}
