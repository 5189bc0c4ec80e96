package io.lahar.torture;

import com.google.common.collect.Streams;
import io.lahar.torture.cluster.Node;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Prints, once a minute, what must level off in a long run. */
final class Gauges implements AutoCloseable {
  private static final long MEGABYTE = 1 << 20;

  private final Rig rig;
  private final Consumer<String> say;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  // Pruning keeps the list going up and down, so each line has its peak.
  private int mostInvalid;

  Gauges(Rig rig, Consumer<String> say) {
    this.rig = rig;
    this.say = say;
    var _ = timer.scheduleWithFixedDelay(() -> attempt(this::sample), 5, 5, TimeUnit.SECONDS);
    var _ = timer.scheduleAtFixedRate(() -> attempt(this::line), 1, 1, TimeUnit.MINUTES);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private Optional<String> sample() {
    mostInvalid = Math.max(mostInvalid, rig.lahar.tephra().getInvalidSize());
    return Optional.empty();
  }

  private Optional<String> line() throws IOException, InterruptedException {
    long liveHeap = 0;
    for (Node server : rig.cluster.servers()) {
      liveHeap += liveHeapBytes(server);
    }
    String line =
        String.format(
            Locale.ROOT,
            "gauges: servers' live heap %d MB, HDFS %d MB, invalid list up to %d",
            liveHeap / MEGABYTE,
            rig.cluster
                    .fileSystem()
                    .getContentSummary(new org.apache.hadoop.fs.Path("/"))
                    .getLength()
                / MEGABYTE,
            mostInvalid);
    mostInvalid = 0;
    return Optional.of(line);
  }

  /** A histogram of the heap starts with a full collection, and ends with the total. */
  private static long liveHeapBytes(Node node) throws IOException, InterruptedException {
    String total = Streams.findLast(node.diagnose("GC.class_histogram").stream()).orElse("");
    return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
  }

  private void attempt(Callable<Optional<String>> reading) {
    try {
      reading.call().ifPresent(say);
    } catch (Exception e) {
      System.err.println("A gauge could not be read: " + e);
    }
  }
}
