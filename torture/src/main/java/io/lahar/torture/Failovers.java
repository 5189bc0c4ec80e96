package io.lahar.torture;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.Violations;
import io.lahar.torture.cluster.Node;
import io.lahar.torture.cluster.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.hbase.ServerName;

/** Times how long after HBase has reopened the host's region a waiting transaction commits. */
final class Failovers {
  private final Rig rig;
  private final Violations violations;
  private final List<Double> delaySeconds = new ArrayList<>();

  Failovers(Rig rig, Violations violations) {
    this.rig = rig;
    this.violations = violations;
  }

  void timeKillOf(Node host) throws IOException, InterruptedException {
    ServerName before = rig.host();

    host.kill();
    Stopwatch clock = Stopwatch.createStarted();
    CompletableFuture<Duration> committed =
        CompletableFuture.supplyAsync(() -> {
          rig.lahar.inTransaction(tx -> {});
          return clock.elapsed();
        });
    // The master writes a region's new place once the region is open there.
    Patience.require("the host's region reopens", () -> !rig.host().equals(before));
    Duration reopened = clock.elapsed();
    try {
      delaySeconds.add(Math.max(0, committed.join().minus(reopened).toMillis() / 1e3));
    } catch (CompletionException e) {
      // A client rightly gives up when HBase takes longer than its timeout.
      if (reopened.plusSeconds(5).compareTo(LaharClient.Builder.DEFAULT_TIMEOUT) < 0) {
        violations.add(Violations.Kind.ERROR_IN_FAILOVER, String.valueOf(e.getCause()));
      }
    }
  }

  Optional<String> summary() {
    return delaySeconds.isEmpty()
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "After %d kills of the host, commits resumed %.2f s (median) and at most %.2f s after its region reopened.",
                delaySeconds.size(),
                Quantiles.median().compute(delaySeconds),
                Collections.max(delaySeconds)));
  }
}
