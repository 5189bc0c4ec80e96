package io.lahar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.Transaction;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.Test;

public class OperatorCommandsTest extends CommandTest {
  @Test
  public void transactionsAreListedLookedUpAndEnded() throws IOException {
    try (LaharClient lahar = LaharClient.connect(configuration());
        ManualTransaction stuck = lahar.begin()) {
      String id = Long.toString(stuck.id());
      assertThat(run("tx", "list", "--json").json().findValuesAsText("id")).contains(id);
      assertThat(run("tx", "outcome", id).out()).isEqualTo("open\n");
      run("tx", "invalidate", id).assertSucceeded();
      assertThat(run("tx", "outcome", id, "--json").json().get("outcome").asText())
          .isEqualTo("not committed");
      assertThat(run("tx", "list").out()).doesNotContain(id);

      run("tx", "invalidate", Long.toString(lahar.callInTransaction(Transaction::id)))
          .assertFailedWith("not open", "committed");
      assertThat(run("tx", "outcome", "5").out()).isEqualTo("too old to know\n");
    }
  }

  @Test
  public void aTableIsEnabledAndDisabled() throws IOException {
    try (Connection hbase = ConnectionFactory.createConnection(configuration())) {
      hbase
          .getAdmin()
          .createTable(
              TableDescriptorBuilder.newBuilder(TableName.valueOf("accounts"))
                  .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
                  .build());
    }
    run("table", "enable", "absent").assertFailedWith("no table absent");
    run("table", "enable", "accounts").assertSucceeded();
    assertThat(run("table", "list").out()).isEqualTo("accounts\n");
    run("uninstall", "--yes").assertFailedWith("accounts");
    run("table", "disable", "accounts").assertSucceeded();
    assertThat(run("table", "list").out()).isEmpty();
  }

  @Test
  public void aBacklogIsLimited() throws IOException {
    createQueue();
    pipe("a\nb\n", "produce", queue).assertSucceeded();
    run("queue", "limit", queue, "many").assertFailedWith("'many'");
    run("queue", "limit", queue, "2").assertSucceeded();

    pipe("c\n", "produce", queue).assertFailedWith("is full", "0 events were committed");
    assertThat(run("queue", "describe", queue).out())
        .contains("backlog 2 (limit 2), space held by group g");

    run("queue", "limit", queue, "none").assertSucceeded();
    pipe("c\n", "produce", queue).assertSucceeded();
    assertThat(run("queue", "describe", queue, "--json").json().get("backlogLimit").isNull())
        .isTrue();
  }

  @Test
  public void aBackupIsMadeRestoredAndDeleted() throws IOException {
    createQueue();
    pipe("kept\n", "produce", queue).assertSucceeded();
    run("backup").assertFailedWith("name or --list");
    run("backup", "nightly").assertSucceeded();
    assertThat(drain()).isEqualTo("kept\n");

    run("restore", "nightly").assertFailedWith("discards", "lahar:events", "--yes");
    run("restore", "nightly", "--namespace", "copy").assertSucceeded();
    assertThat(run("consume", queue, "g", "--drain", "--namespace", "copy").out())
        .isEqualTo("kept\n");

    assertThat(run("backup", "--list", "--json").json().findValuesAsText("name"))
        .containsExactly("nightly");
    run("backup", "nightly", "--delete", "--yes").assertSucceeded();
    run("restore", "nightly").assertFailedWith("no backup 'nightly'");
  }

  @Test
  public void aSecondInstallationIsInstalledCheckedAndRemoved() throws IOException {
    Run before = run("doctor", "--namespace", "second");
    assertThat(before.exitCode()).isOne();
    assertThat(before.out()).contains("FAULT", "lahar install");
    run("install", "--namespace", "second").assertFailedWith("--jar-dir");
    run("install", "--namespace", "second", "--jar-dir", folder.getRoot().toURI().toString())
        .assertSucceeded();
    assertThat(run("doctor", "--namespace", "second", "--json").json().findValuesAsText("ok"))
        .containsOnly("true");

    run("queue", "create", queue, "--namespace", "second").assertSucceeded();
    assertThat(run("queue", "list").out().lines()).doesNotContain(queue);
    pipe("event\n", "produce", queue, "--namespace", "second").assertSucceeded();
    run("uninstall", "--namespace", "second").assertFailedWith("1 queue", "1 event", "--yes");
    run("uninstall", "--namespace", "second", "--yes").assertSucceeded();
  }
}
