package io.lahar.client.internal.admin;

import com.google.common.collect.Range;
import io.lahar.client.Finding;
import io.lahar.client.internal.Services;
import io.lahar.tx.LaharException;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** Checks an installation, and says what to do about each fault. */
final class Doctor {
  private static final Duration MOST_SKEW = Duration.ofSeconds(30);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final Duration LONGEST_INVALID = Duration.ofHours(2);

  private final Services services;
  private final Cluster cluster;
  private final Inspector inspector;

  Doctor(Services services, Inspector inspector) {
    this.services = services;
    this.inspector = inspector;
    cluster = services.cluster();
  }

  List<Finding> examine() {
    List<Finding> findings = new ArrayList<>();
    findings.addAll(check("zookeeper", "Workers can share out partitions.", this::zooKeeperFaults));
    List<Finding> tables =
        check(
            "tables",
            "Lahar's tables, and those that are enabled for it, are online.",
            this::tableFaults);
    findings.addAll(tables);
    // Each of the others would only wait for what is missing, and then say the same.
    if (tables.stream().allMatch(Finding::ok)) {
      findings.addAll(
          check("coprocessor", "Every region runs the installed jar.", this::coprocessorFaults));
      findings.addAll(
          check("clocks", "The servers' clocks agree with this machine's.", this::clockFaults));
      findings.addAll(
          check(
              "transactions",
              "The host commits, and no transaction is old.",
              this::transactionFaults));
      findings.addAll(check("invalid list", "It holds nothing old.", this::invalidListFaults));
      findings.addAll(check("groups", "No event has waited long.", this::groupFaults));
    }
    return List.copyOf(findings);
  }

  private static List<Finding> check(
      String name, String whenWell, Supplier<Stream<String>> faults) {
    try {
      List<Finding> found = faults.get().map(fault -> new Finding(name, false, fault)).toList();
      return found.isEmpty() ? List.of(new Finding(name, true, whenWell)) : found;
    } catch (LaharException e) {
      return List.of(new Finding(name, false, e.getMessage() + " Mend that, and check again."));
    }
  }

  private Stream<String> zooKeeperFaults() {
    services.coordinator().checkWritable();
    return Stream.empty();
  }

  private Stream<String> tableFaults() {
    List<TableDescriptor> tables = cluster.tables();
    List<String> faults = new ArrayList<>();
    for (TableName own : new Installer(cluster).missingTables()) {
      faults.add(
          "Table "
              + own
              + " is missing, or you may not administer it. On a new cluster run 'lahar install'; if it was dropped, restore a backup.");
    }
    for (TableDescriptor table : tables) {
      TableName name = table.getTableName();
      if (!cluster.join(name, cluster.admin().isTableEnabled(name))) {
        faults.add(
            "Table "
                + name
                + " is offline, which also stops the pruning of invalid transactions. Enable it in HBase's shell, or drop it.");
      } else if (Coprocessors.isDisabling(table)) {
        faults.add(
            "Table "
                + name
                + " takes no writes, because it is being disabled. If that was cut off, run 'lahar table disable "
                + name
                + "' again.");
      } else if (!cluster.namespace().owns(name)) {
        Stream.of(table.getColumnFamilies())
            .flatMap(family -> Families.faultOf(family).stream())
            .forEach(
                fault -> faults.add("Run 'lahar table enable " + name + "' again: " + fault + "."));
      }
    }
    return faults.stream();
  }

  private Stream<String> coprocessorFaults() {
    String jar = new Installer(cluster).installedJar();
    return cluster.tables().stream()
        .map(TableDescriptor::getTableName)
        .flatMap(table ->
            RegionProbes.serversWithout(cluster, table, jar).stream()
                .map(server ->
                    "A region of "
                        + table
                        + " on "
                        + server
                        + " does not run the installed jar. Look in that server's log, and run 'lahar install' again."));
  }

  private Stream<String> clockFaults() {
    Instant before = Instant.now();
    List<RegionProbes.Answer> answers = RegionProbes.of(cluster, cluster.namespace().events());
    Range<Instant> agreeing = Range.closed(before.minus(MOST_SKEW), Instant.now().plus(MOST_SKEW));
    return answers.stream()
        .filter(answer ->
            answer.probe().stream()
                .anyMatch(probe -> !agreeing.contains(Instant.ofEpochMilli(probe.clockMillis()))))
        .map(answer ->
            "The clock of "
                + answer.server()
                + " differs from this machine's by over "
                + MOST_SKEW.toSeconds()
                + " s, which skews events' ages and cells' expiry. Check NTP on both.")
        .distinct();
  }

  private Stream<String> transactionFaults() {
    return inspector.openTransactions().stream()
        .filter(open -> open.age().compareTo(LONGEST_WAIT) > 0)
        .map(open ->
            "Transaction "
                + open.id()
                + " has been open for "
                + open.age().toMinutes()
                + " minutes, and keeps old versions from being cleaned. If it is stuck, run 'lahar tx invalidate "
                + open.id()
                + "'.");
  }

  private Stream<String> invalidListFaults() {
    long now = services.transactions().run(OpenTransaction::id);
    long limit = TransactionIds.firstAt(TransactionIds.timeOf(now).minus(LONGEST_INVALID));
    int old = services.transactions().host().invalid().ids().countBelow(limit);
    return old == 0
        ? Stream.empty()
        : Stream.of(
            old
                + " invalid transactions are over "
                + LONGEST_INVALID.toHours()
                + " hours old. If a foreign store joined them, its cleaner must call truncateInvalidTx. Otherwise look for 'sweeper' in the log of the transaction host's server.");
  }

  private Stream<String> groupFaults() {
    return inspector.longestWaits().entrySet().stream()
        .filter(group -> group.getValue().compareTo(LONGEST_WAIT) > 0)
        .map(group ->
            "An event has waited "
                + group.getValue().toMinutes()
                + " minutes for group '"
                + group.getKey()
                + "'. Run 'lahar group describe "
                + group.getKey()
                + "' to see whether it is paused, has no worker, or is stuck in one partition.");
  }
}
