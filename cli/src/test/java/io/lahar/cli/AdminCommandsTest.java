package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.junit.Test;

public class AdminCommandsTest extends CommandTest {
  @Test
  public void queuesAndGroupsAreListedAndDescribed() throws IOException {
    createQueue("--key", "user");
    pipe("{\"user\":1}\n{\"user\":2}\n", "produce", queue, "--key", "user").assertSucceeded();

    assertThat(run("queue", "list").out().lines()).contains(queue);
    assertThat(run("queue", "list", "--json").json().findValuesAsText("name")).contains(queue);
    assertThat(run("queue", "describe", queue, "--json").json().at("/groups/0/backlog").asInt())
        .isEqualTo(2);
    assertThat(run("queue", "describe", queue).out()).contains("backlog 2");
    assertThat(run("group", "list", queue).out())
        .isEqualTo(
            "GROUP  ROUTING  KEY   PARTITIONS  STATE\ng      entity   user  1           active\n");
    assertThat(run("group", "list", queue, "--json").out())
        .isEqualTo(
            "[{\"name\":\"g\",\"routing\":\"entity\",\"key\":\"user\",\"keys\":[\"user\"],\"partitions\":1,\"paused\":false}]\n");
    JsonNode partition = run("group", "describe", queue, "g", "--json").json().at("/byPartition/0");
    assertThat(partition.get("backlog").asInt()).isEqualTo(2);
    assertThat(partition.get("oldestAgeMillis").asLong()).isPositive();
    assertThat(partition.get("holder").isNull()).isTrue();
  }

  @Test
  public void watchPrintsAgainUntilItsReaderHasGone() {
    createQueue();
    ByteArrayOutputStream seen = new ByteArrayOutputStream();
    OutputStream twoLines =
        new FilterOutputStream(seen) {
          @Override
          public void flush() throws IOException {
            if (seen.toString(UTF_8).lines().count() == 2) {
              throw new IOException("Broken pipe");
            }
          }
        };
    run(
            InputStream.nullInputStream(),
            twoLines,
            "group",
            "describe",
            queue,
            "g",
            "--watch",
            "--json")
        .assertFailedWith("Broken pipe");
    assertThat(seen.toString(UTF_8).lines())
        .hasSize(2)
        .allMatch(line -> line.contains("byPartition"));
  }

  @Test
  public void aDropThatDiscardsEventsSaysHowManyAndAsksFirst() {
    createQueue();
    pipe("a\nb\nc\n", "produce", queue).assertSucceeded();
    run("queue", "drop", queue).assertFailedWith("3 events", "--yes");
    pipe("y\n", "group", "drop", queue, "g").assertFailedWith("3 events", "--yes");

    interactive = true;
    pipe("\n", "group", "drop", queue, "g")
        .assertFailedWith("3 events", "[y/N]", "Nothing was changed");
    pipe("Y\n", "group", "drop", queue, "g").assertSucceeded();
    interactive = false;
    run("group", "create", queue, "late", "--from-end")
        .assertFailedWith("discards 3 events", "--yes");
    assertThat(run("queue", "drop", queue, "--yes").assertSucceeded().err()).contains("3 events");
    run("queue", "describe", queue).assertFailedWith("no queue");
  }

  @Test
  public void aGroupWhoseKeyIsLackingNeedsForce() {
    createQueue();
    pipe("keyless\n", "produce", queue).assertSucceeded();
    run("group", "create", queue, "keyed", "--key", "user").assertFailedWith("'user'", "--force");
    run("group", "create", queue, "keyed", "--key", "user", "--force").assertSucceeded();
    run("group", "create", queue, "late", "--from-end").assertSucceeded();
    assertThat(run("consume", queue, "keyed", "--drain").out()).isEqualTo("keyless\n");
    assertThat(run("consume", queue, "late", "--drain").out()).isEmpty();
  }

  @Test
  public void groupsResizePauseAndResume() {
    createQueue();
    pipe("event\n", "produce", queue).assertSucceeded();
    run("group", "pause", queue, "g").assertSucceeded();
    assertThat(run("group", "resize", queue, "g", "5").assertSucceeded().err())
        .contains("from 1 to 5 partitions");
    run("group", "resize", queue, "g", "4097").assertFailedWith("from 1 to 4096");
    run("consume", queue, "g", "--drain").assertFailedWith("paused");
    run("group", "resume", queue, "g").assertSucceeded();
    assertThat(drain()).isEqualTo("event\n");
  }

  @Test
  public void mistakesAreNamed() {
    createQueue();
    run("queue", "create", queue).assertFailedWith("already");
    run("queue", "create", "no/good\033")
        .assertFailedWith("'no/good\uFFFD' is not a valid queue name");
    run("group", "create", queue, "h", "--partitions", "0").assertFailedWith("from 1 to 4096");
    run("queue", "frobnicate").assertFailedWith("frobnicate", "--help");
    run("queue").assertFailedWith("subcommand");
    run().assertFailedWith("subcommand");
    run("queue", "list", "--namespace", "elsewhere").assertFailedWith("not installed");
  }

  @Test
  public void theClusterIsNamedOnceOrTheCommandRefuses() throws IOException {
    String running = environment.get("LAHAR_DATA");
    environment.put("HBASE_CONF_DIR", running);
    run("queue", "list").assertFailedWith("LAHAR_DATA", "HBASE_CONF_DIR", "--config");
    run("queue", "list", "--config", running).assertSucceeded();
    environment.remove("LAHAR_DATA");
    run("queue", "list").assertSucceeded();

    environment.clear();
    environment.put("LAHAR_DATA", folder.getRoot().toString());
    run("queue", "list").assertFailedWith("No server is running", "lahar serve");
    run("--config", folder.getRoot().toString(), "queue", "list")
        .assertFailedWith("hbase-site.xml");
    Files.writeString(folder.getRoot().toPath().resolve("hbase-site.xml"), "<configuration");
    run("--config", folder.getRoot().toString(), "queue", "list").assertFailedWith("Cannot read");
  }
}
