package io.lahar.tx.internal;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** What a column family must be like to hold transactional cells. */
public final class Families {
  /** Holds the number of versions that the family kept before, and now keeps of committed ones. */
  private static final String VERSIONS = "lahar.versions";

  private Families() {}

  /** HBase must keep every version, and leave it to the coprocessor which ones to drop. */
  public static ColumnFamilyDescriptor transactional(ColumnFamilyDescriptor family) {
    return ColumnFamilyDescriptorBuilder.newBuilder(family)
        .setValue(VERSIONS, Integer.toString(committedVersions(family)))
        .setMaxVersions(HConstants.ALL_VERSIONS)
        .build();
  }

  public static ColumnFamilyDescriptor plain(ColumnFamilyDescriptor family) {
    return ColumnFamilyDescriptorBuilder.newBuilder(family)
        .setMaxVersions(committedVersions(family))
        .setValue(VERSIONS, "")
        .build();
  }

  public static int committedVersions(ColumnFamilyDescriptor family) {
    Integer before = Ints.tryParse(Strings.nullToEmpty(family.getValue(VERSIONS)));
    return before == null || family.getMaxVersions() != HConstants.ALL_VERSIONS
        ? family.getMaxVersions()
        : before;
  }

  /** Says why the family is unfit, if it is. */
  public static Optional<String> faultOf(ColumnFamilyDescriptor family) {
    return Optional.ofNullable(fault(family))
        .map(fault -> "its family " + family.getNameAsString() + " " + fault);
  }

  private static @Nullable String fault(ColumnFamilyDescriptor family) {
    if (family.getMaxVersions() != HConstants.ALL_VERSIONS) {
      return "does not keep every version, so a rollback could lose a row";
    } else if (family.getScope() != HConstants.REPLICATION_SCOPE_LOCAL) {
      return "is replicated, and its peer would get cells that were never committed";
    } else if (family.getMinVersions() > 0 && family.getTimeToLive() != HConstants.FOREVER) {
      return "has both a TTL and MIN_VERSIONS, so an uncommitted cell could expire a committed one";
    } else if (family.isMobEnabled()) {
      return "stores MOBs, whose compaction knows nothing of transactions";
    } else if (family.isNewVersionBehavior()) {
      return "has NEW_VERSION_BEHAVIOR, which Lahar does not support";
    }
    return null;
  }
}
