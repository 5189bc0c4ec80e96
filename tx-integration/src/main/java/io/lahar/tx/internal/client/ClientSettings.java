package io.lahar.tx.internal.client;

import io.lahar.tx.internal.Namespace;
import java.time.Duration;

/**
 * How a client reaches the cluster and how long it waits.
 *
 * @param timeout how long one operation keeps trying while the cluster is out of reach
 * @param lease how long a transaction stays open after its client was last heard from
 * @param maxTransactionTime how long a live client keeps a transaction open, unless told otherwise
 * @param hostPriority the HBase priority of calls to the transaction host
 */
public record ClientSettings(
    Namespace namespace,
    Duration timeout,
    Duration lease,
    Duration maxTransactionTime,
    int hostPriority) {}
