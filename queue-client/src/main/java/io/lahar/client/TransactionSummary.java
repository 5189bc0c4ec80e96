package io.lahar.client;

import java.time.Duration;

/** A transaction that is open, and for how long it has been. */
public record TransactionSummary(long id, Duration age) {}
