/**
 * Shares a group's partitions among its workers, through ZooKeeper. It only saves wasted work:
 * safety comes from the cursors. Not part of the public API.
 */
@NullMarked
package io.lahar.coordinator;

import org.jspecify.annotations.NullMarked;
