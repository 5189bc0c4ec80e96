package io.lahar.client.internal.worker;

import io.lahar.client.BatchLimits;
import io.lahar.client.PartitionListener;
import io.lahar.client.TimeRange;
import io.lahar.client.Worker;
import io.lahar.storage.catalog.RetryRule;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What {@link Worker.Builder} has gathered. */
public record WorkerSettings(
    String name,
    int threads,
    BatchLimits limits,
    Duration maxWait,
    Duration maxBatchTime,
    Duration closeTimeout,
    long stopAfter,
    UnaryOperator<RetryRule> retries,
    Set<String> regions,
    @Nullable TimeRange times,
    PartitionListener listener,
    @Nullable Consumer<Throwable> onError) {}
