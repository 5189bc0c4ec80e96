package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.lahar.client.LaharClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** The commands for retries, dead letters, time and triggers. */
public class FailureCommandsTest extends CommandTest {
  @Test
  public void workGivesEachEventToAProgramAndNeverToAShell() throws IOException {
    createQueue("--key", "user name");
    String payload = "{\"user name\":\"$(false); é\\u0000\"}";
    run(
            new ByteArrayInputStream(payload.getBytes(UTF_8)),
            new ByteArrayOutputStream(),
            "produce",
            queue,
            "--key",
            "user name")
        .assertSucceeded();
    Path out = folder.newFile().toPath();

    run(
            "work",
            queue,
            "g",
            "--drain",
            "--",
            "sh",
            "-c",
            "{ cat; echo; echo \"$1 $LAHAR_GROUP $LAHAR_ATTEMPT $LAHAR_KEY_USER_NAME\"; } >>\"$0\"",
            out.toString(),
            "$HOME;--drain")
        .assertSucceeded();

    assertThat(Files.readAllLines(out))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo(payload),
            second ->
                assertThat(second).startsWith("$HOME;--drain g 1 $(false); ").endsWith("\\x00"));
  }

  @Test
  public void failuresBecomeDeadLettersThatAreShownReplayedAndPurged() throws IOException {
    createQueue("--max-attempts", "5", "--backoff", "10ms");
    pipe("good\nbad\033\nworse\n", "produce", queue).assertSucceeded();
    Path runs = folder.newFile().toPath();

    Run work =
        run(
                "work",
                queue,
                "g",
                "--max-attempts",
                "2",
                "--drain",
                "--",
                "sh",
                "-c",
                "echo $LAHAR_DELIVERY_ID >>\"$0\"; grep -q good",
                runs.toString())
            .assertSucceeded();
    assertThat(work.err()).contains("exit code 1", "Finished 1 event", "2 dead letters");
    assertThat(ImmutableMultiset.copyOf(Files.readAllLines(runs)).entrySet())
        .extracting(Multiset.Entry::getCount)
        .containsExactly(1, 2, 2);

    JsonNode letters = run("dead", "list", queue, "g", "--json").json();
    assertThat(letters.findValuesAsText("payload")).containsExactly("bad\033", "worse");
    String id = letters.get(0).get("id").asText();
    assertThat(run("dead", "list", queue, "g").out())
        .contains(id, "exit code 1")
        .doesNotContain("\033");
    assertThat(run("dead", "show", queue, "g", id).out())
        .contains("after 2 attempts", "Payload: bad");
    assertThat(run("group", "describe", queue, "g").out())
        .contains("Dead letters: 2", "5 attempts");

    run("dead", "replay", queue, "g").assertFailedWith("--all");
    run("dead", "replay", queue, "g", id, "1-1").assertFailedWith("no dead letter '1-1'");
    run("dead", "replay", queue, "g", id).assertSucceeded();
    run("dead", "replay", queue, "g", id).assertFailedWith("no dead letter");
    assertThat(drain()).isEqualTo("bad\033\n");

    run("queue", "drop", queue).assertFailedWith("1 dead letter", "--yes");
    run("dead", "purge", queue, "g", "--all").assertFailedWith("1 dead letter", "--yes");
    run("dead", "purge", queue, "g", "--all", "--yes").assertSucceeded();
    assertThat(run("dead", "list", queue, "g", "--json").out()).isEqualTo("[]\n");
  }

  @Test
  public void aProgramThatCannotStartUsesNoAttempt() {
    createQueue("--max-attempts", "1");
    pipe("event\n", "produce", queue).assertSucceeded();
    run("work", queue, "g", "--drain", "--", "no-such-program")
        .assertFailedWith("no-such-program", "No attempt");
    run("work", queue, "g", "--drain", "--at-most-once", "--", "no-such-program")
        .assertFailedWith("no-such-program");
    run("work", queue, "g").assertFailedWith("COMMAND");
    assertThat(
            run("work", queue, "g", "--drain", "--", "sh", "-c", "test $LAHAR_ATTEMPT = 1")
                .assertSucceeded()
                .err())
        .isEqualTo("Finished 1 event.\n");
  }

  @Test
  public void eventsAreDelayedPeekedRewoundAndPurged() throws IOException {
    createQueue();
    run("queue", "retain", queue, "1h30m").assertSucceeded();
    pipe("later\n", "produce", queue, "--delay", "7d").assertSucceeded();
    pipe("a\n\u00FF\n", "produce", queue).assertSucceeded();

    assertThat(run("peek", queue).out()).isEqualTo("a\n\u00FF\n");
    assertThat(run("peek", queue, "g", "--json").json().at("/1/payloadBase64").asText())
        .isEqualTo("/w==");
    run("group", "rewind", queue, "g", "--to", "end").assertFailedWith("3 events", "--yes");
    assertThat(drain()).isEqualTo("a\n\u00FF\n");
    run("group", "rewind", queue, "g", "--to", "start").assertSucceeded();
    assertThat(drain()).isEqualTo("a\n\u00FF\n");

    run("queue", "purge", queue).assertFailedWith("1 event", "replay", "--yes");
    run("queue", "purge", queue, "--yes").assertSucceeded();
    assertThat(
            run("group", "rewind", queue, "g", "--to", "2020-01-01T00:00+01:00")
                .assertSucceeded()
                .err())
        .contains("no longer kept");
    assertThat(run("queue", "describe", queue).out()).contains("backlog 0, retention 1h30m");
  }

  @Test
  public void linesThatWereSentBeforeAreLeftOut() {
    createQueue();
    pipe("{\"id\":1}\n", "produce", queue, "--idempotency-key", "id").assertSucceeded();
    pipe("{\"id\":1}\n{\"id\":2}\n{}\n", "produce", queue, "--idempotency-key", "id")
        .assertFailedWith("Line 3", "'id'");
    assertThat(drain()).isEqualTo("{\"id\":1}\n{\"id\":2}\n");
  }

  @Test
  public void aTriggerIsMadeListedAndDropped() throws IOException {
    createQueue("--key", "row");
    TableName table = TableName.valueOf(queue);
    try (Connection hbase = ConnectionFactory.createConnection(configuration());
        LaharClient lahar = LaharClient.connect(configuration())) {
      hbase
          .getAdmin()
          .createTable(
              TableDescriptorBuilder.newBuilder(table)
                  .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
                  .build());
      lahar.admin().enableTable(table);
      run("trigger", "create", queue, queue).assertSucceeded();
      assertThat(run("trigger", "list", "--json").json().findValuesAsText("table"))
          .containsExactly(queue);
      lahar.inTransaction(tx ->
          tx.table(table)
              .put(
                  new Put(new byte[] {'r', 0})
                      .addColumn(Bytes.toBytes("f"), Bytes.toBytes("q"), Bytes.toBytes("v"))));
      run("trigger", "drop", queue, queue).assertSucceeded();
      run("trigger", "drop", queue, queue).assertFailedWith("no trigger");
      lahar.admin().disableTable(table);
    }
    assertThat(drain())
        .isEqualTo(
            "{\"table\":\""
                + queue
                + "\",\"operation\":\"PUT\",\"row\":\"r\\\\x00\",\"columns\":[{\"family\":\"f\",\"qualifier\":\"q\",\"value\":\"v\"}]}\n");
  }

  @Test
  public void malformedTimesAreNamedAndChangeNothing() {
    createQueue();
    for (String duration : List.of("-1s", "5", "soon", "1s2", "", "99999d", "9".repeat(30) + "s")) {
      pipe("event\n", "produce", queue, "--delay=" + duration)
          .assertFailedWith("--delay", "'" + duration + "'");
    }
    for (String time : List.of("2027-01-31T09:00", "2027-02-30T09:00Z", "yesterday")) {
      pipe("event\n", "produce", queue, "--at", time)
          .assertFailedWith("'" + time + "' is not a time");
      run("group", "rewind", queue, "g", "--to", time)
          .assertFailedWith("'" + time + "' is not a time");
    }
    pipe("event\n", "produce", queue, "--at", "2999-01-01T00:00Z").assertFailedWith("ten years");
    run("group", "retries", queue, "g", "--max-attempts", "0").assertFailedWith("from 1 to");
    assertThat(run("queue", "describe", queue).out()).contains("backlog 0");
  }
}
