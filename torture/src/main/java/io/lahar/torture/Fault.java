package io.lahar.torture;

/** What a run can do to the cluster. The host is the server with the transaction host's region. */
enum Fault {
  KILL_SERVER,
  KILL_HOST,
  KILL_MASTER,
  KILL_CLIENT,
  /** Past its session, so that it wakes up deposed. */
  FREEZE_SERVER,
  FREEZE_HOST,
  /** A server or the host, for less than its session. */
  STALL_SERVER,
  FREEZE_MASTER,
  /** Past its session and its leases. */
  FREEZE_CLIENT,
  RESTART_ZOOKEEPER,
  EXPIRE_SESSIONS,
  LOSE_CALLS,
  DELAY_CALLS,
  REPEAT_CALLS,
  SPLIT,
  MERGE,
  MOVE,
  FLUSH,
  COMPACT,
  RESIZE,
  REBALANCE,

  /** Pauses the heavy tenant, isolates or spreads it, and resumes it. */
  ISOLATE,
  PAUSE,
  REWIND
}
