package io.lahar.storage.simulation;

/**
 * Ways to get the design wrong. The simulation takes each in turn, to show that it would notice.
 */
public enum Shortcut {
  NONE(null),
  RESIZE_ONLY_READS_OLD_CURSORS(Violation.Kind.DOUBLE),
  READ_TAKES_EVERY_LAYOUTS_COPY(Violation.Kind.DOUBLE),
  STORED_SNAPSHOT_ALONE_DECIDES(Violation.Kind.UNCOMMITTED),
  PACK_KEYED_BY_FIRST_COUNTER(Violation.Kind.LOSS),
  CURSOR_CHANGES_TARGET_EARLY(Violation.Kind.LOSS),
  NEW_GROUP_ONLY_READS_FLOOR(Violation.Kind.LOSS),
  FLOOR_IS_ONE_NUMBER(Violation.Kind.STALL),
  IDLE_RANGE_KEEPS_ITS_CURSOR(Violation.Kind.STALL),
  BATCH_IN_REVERSE(Violation.Kind.DISORDER);

  final Violation.Kind result;

  Shortcut(Violation.Kind result) {
    this.result = result;
  }
}
