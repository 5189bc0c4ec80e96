package io.lahar.client;

/** A choice that is made once, when a group is created. */
public enum GroupOption {
  /**
   * Skip the events that are already committed; unless another group needs them, they are evicted.
   * Without it, a group starts at the oldest event that is kept.
   */
  START_AT_END,
  /**
   * Create the group even though recent events do not fit its routing, so their producers will
   * fail.
   */
  FORCE
}
