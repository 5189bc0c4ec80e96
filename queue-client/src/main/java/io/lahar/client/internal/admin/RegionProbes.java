package io.lahar.client.internal.admin;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Probe;
import io.lahar.tx.internal.client.Cluster;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Asks every region of a table about its coprocessor. */
final class RegionProbes {
  /** One region's answer. It has no probe if the region has no coprocessor. */
  record Answer(String server, Optional<Probe> probe) {}

  private RegionProbes() {}

  static List<Answer> of(Cluster cluster, TableName table) {
    List<HRegionLocation> regions =
        cluster.join(table, cluster.locator(table).getAllRegionLocations());
    List<Get> questions =
        regions.stream().map(region -> Probe.of(region.getRegion().getStartKey())).toList();
    List<Result> answers = cluster.join(table, cluster.reader(table).getAll(questions));
    return Streams.zip(
            regions.stream(),
            answers.stream(),
            (region, answer) -> new Answer(region.getHostnamePort(), Probe.from(answer)))
        .toList();
  }

  /** The servers on which a region of the table does not run the given jar. */
  static Set<String> serversWithout(Cluster cluster, TableName table, @Nullable String jar) {
    Optional<String> expected = Optional.of(Strings.nullToEmpty(jar));
    return of(cluster, table).stream()
        .filter(answer -> !answer.probe().map(Probe::jar).equals(expected))
        .map(Answer::server)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static void require(Cluster cluster, TableName table, @Nullable String jar) {
    Set<String> failed = serversWithout(cluster, table, jar);
    if (!failed.isEmpty()) {
      throw new RefusedException(
          "The coprocessor did not load for table "
              + table
              + " on "
              + String.join(", ", failed)
              + ". A RegionServer needs Java 17 or later, and must be able to read "
              + Objects.requireNonNullElse(jar, "it from its class path")
              + ". Its log has the cause.");
    }
  }
}
