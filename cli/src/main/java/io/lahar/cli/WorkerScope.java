package io.lahar.cli;

import io.lahar.client.LaharClient;
import io.lahar.client.Worker;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The part of a group that a command's worker serves. */
final class WorkerScope {
  @Mixin TimeOptions times = new TimeOptions();

  @Option(
      names = "--region",
      split = ",",
      paramLabel = "REGION",
      description = "Serve only these regions of the group's map.")
  List<String> regions = new ArrayList<>();

  Worker.Builder<byte[]> worker(LaharClient client, GroupArgument group) {
    Worker.Builder<byte[]> worker = client.worker(group.queue.ref(), group.name);
    times.range().ifPresent(worker::times);
    return regions.isEmpty() ? worker : worker.regions(regions);
  }
}
