package io.lahar.storage.simulation;

/** A transaction that has begun. Others run between its steps. */
interface Actor {
  /** Returns whether it has ended. */
  boolean step();
}
