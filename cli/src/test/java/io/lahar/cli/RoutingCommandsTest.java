package io.lahar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Test;

/** The commands that route, and what they refuse. */
public class RoutingCommandsTest extends CommandTest {
  @Test
  public void badRoutingsAreRefusedByName() {
    run("queue", "create", queue).assertSucceeded();
    ImmutableMap.<String, String>builder()
        .put("--routing mesh --key k", "mesh")
        .put("--routing tenant", "one --key")
        .put("--key k --key k", "each key once")
        .put("--key k --bounds 1,2", "--ranges")
        .put("--key k --ranges number --bounds 20,3", "'3' does not come after '20'")
        .put("--key k --ranges number --bounds 1,x", "'x'")
        .put("--key k --ranges text --bounds ..g,h..", "'h..' does not start where '..g' ends")
        .put("--key k --ranges text --bounds ..n,g..", "'g..' does not start where '..n' ends")
        .put("--key k --ranges text --bounds a..g,g..", "gap before 'a'")
        .put("--key k --ranges text --bounds ..g,g..n", "gap from 'n'")
        .put("--key k --ranges text --bounds g --partitions 5", "2 partitions, not 5")
        .put("--routing geo --key k --map eu=0,us=2", "partition 1")
        .put("--routing geo --key k --map eu=0,eu=1", "'eu' twice")
        .put("--routing geo --key k --map eu", "'eu'")
        .put("--routing geo --key a --key b --to-key c", "as many keys")
        .put("--key k --ranges text --bounds a,,b", "empty")
        .put("--key k --bucket 1h", "--routing time")
        .put("--routing time --key k --partitions 257", "256")
        .buildOrThrow()
        .forEach((options, words) ->
            run(("group create " + queue + " g " + options).split(" ")).assertFailedWith(words));

    assertThat(run("group", "list", queue).assertSucceeded().out()).isEmpty();
  }

  @Test
  public void aLineThatDoesNotFitIsNamedAndNotEnqueued() {
    createQueue("--routing", "geo", "--key", "lat", "--key", "lon");

    pipe(
            "{\"lat\": 1, \"lon\": 2}\n{\"lat\": 91.5, \"lon\": 2}\n",
            "produce",
            queue,
            "--key",
            "lat",
            "--key",
            "lon",
            "--atomic")
        .assertFailedWith("Line 2", "'lat' is '91.5'");
    pipe("{\"lat\": 1, \"lon\": 2}\n", "produce", queue, "--key", "lat")
        .assertFailedWith("'lon'", "--key");
    pipe("{\"lat\": [1], \"lon\": 2}\n", "produce", queue, "--key", "lat", "--key", "lon")
        .assertFailedWith("'lat'", "an array");

    assertThat(drain()).isEmpty();
  }

  @Test
  public void describeShowsTheLoadAndADryRunChangesNothing() throws IOException {
    run("queue", "create", queue).assertSucceeded();
    run(
            "group",
            "create",
            queue,
            "g",
            "--key",
            "n",
            "--ranges",
            "number",
            "--bounds",
            "..100,100..")
        .assertSucceeded();
    pipe(
            Stream.of(1, 1, 2, 3).map(n -> "{\"n\": " + n + "}\n").collect(Collectors.joining()),
            "produce",
            queue,
            "--key",
            "n")
        .assertSucceeded();

    assertThat(run("group", "describe", queue, "g").assertSucceeded().out())
        .containsPattern("100.0% +1 50.0%, 2 25.0%, 3 25.0% +\\.\\.100");
    assertThat(run("group", "rebalance", queue, "g", "--dry-run", "--json").json().toString())
        .isEqualTo("{\"before\":[1.0,0.0],\"after\":[0.5,0.5],\"moves\":true,\"applied\":false}");
    assertThat(shares()).containsExactly(1.0, 0.0);
    run("group", "rebalance", queue, "g").assertSucceeded();
    assertThat(shares()).containsExactly(0.5, 0.5);
    assertThat(run("group", "rebalance", queue, "g").assertSucceeded().err())
        .contains("no other bounds");
    run("group", "bounds", queue, "g", "--bounds", "3").assertSucceeded();
    assertThat(shares()).containsExactly(0.75, 0.25);
  }

  @Test
  public void purgingATenantAndExpiringBucketsAskFirst() {
    createQueue("--routing", "tenant", "--key", "t");
    run("group", "create", queue, "times", "--routing", "time", "--key", "at").assertSucceeded();
    String line = "{\"t\": \"a\", \"at\": \"2020-01-01T00:00:00Z\"}\n";
    pipe(line, "produce", queue, "--key", "t", "--key", "at").assertSucceeded();

    run("group", "purge", queue, "g", "--tenant", "a").assertFailedWith("1 new event", "--yes");
    run("group", "expire", queue, "times", "--after", "1d").assertFailedWith("1 event", "--yes");
    run("group", "expire", queue, "g", "--before", "2021-01-01T00:00Z")
        .assertFailedWith("not routed by time");
    assertThat(run("group", "resume", queue, "g", "--tenant=-hq").assertSucceeded().err())
        .contains("'-hq'", "was not paused");

    assertThat(drain()).isEqualTo(line);
    assertThat(run("peek", queue, "times").out()).isEqualTo(line);
  }

  @Test
  public void aFieldCanBeTheEventTime() {
    createQueue("--routing", "time");
    String line = "{\"at\": \"2020-01-01T00:30:00+01:00\"}\n";

    pipe(line, "produce", queue, "--key", "at").assertFailedWith("--event-time");
    pipe("{\"at\": \"noon\"}", "produce", queue, "--event-time", "at")
        .assertFailedWith("Line 1", "'noon'");
    pipe(line, "produce", queue, "--event-time", "at").assertSucceeded();

    assertThat(run("consume", queue, "g", "--drain", "--json", "--to", "2020-01-01T00:00Z").out())
        .contains("\"eventTime\":\"2019-12-31T23:30:00Z\"");
  }

  private List<Double> shares() throws IOException {
    return run("group", "describe", queue, "g", "--json")
        .json()
        .get("byPartition")
        .valueStream()
        .map(partition -> partition.get("share").asDouble())
        .toList();
  }
}
