package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lahar.client.Codec;
import io.lahar.client.Finding;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.TransactionSummary;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.TestCluster;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Installing, upgrading and removing Lahar, and making tables transactional and plain. */
public class InstallTest extends ClusterTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void anInstallationIsUpgradedUnderLoadAndRemoved() throws Exception {
    Namespace namespace = new Namespace(newName());
    LaharClient own =
        closeLater(
            LaharClient.builder(cluster.configuration()).namespace(namespace.name()).connect());
    assertThat(own.admin().diagnose())
        .anyMatch(found -> !found.ok() && found.detail().contains("lahar install"));
    own.admin().install(TestCluster.COPROCESSOR_JAR, cluster.jarFolder());
    Ledger ledger = new Ledger(QueueRef.of("queue", Codec.text()), newPlainTable());
    own.admin().enableTable(ledger.table());
    own.admin().createQueue(ledger.queue());
    own.admin().createGroup(ledger.queue(), GROUP, Routing.hash(Ledger.KEY));
    assertThatThrownBy(() -> read(ledger.table(), "row")).hasMessageContaining("belongs to");
    String before = jarOf(ledger.table());

    try (Worker worker = own.worker(ledger.queue(), GROUP).start(ledger::record);
        Background producer = new Background(() -> ledger.send(own, 1, 5))) {
      producer.awaitRounds(5);
      assertThatThrownBy(() -> own.admin().install(folder.newFile().toPath(), cluster.jarFolder()))
          .hasMessageContaining("not Lahar's coprocessor jar");
      assertThatThrownBy(() -> own.admin().install(jarForANewerJava(), cluster.jarFolder()))
          .isInstanceOf(RefusedException.class);
      assertThat(jarOf(namespace.events())).isEqualTo(before);
      own.admin().install(newerJar(), cluster.jarFolder());
      producer.awaitRounds(5);
      producer.close();
      await().until(() -> own.admin().isDrained(ledger.queue(), GROUP));
    }
    ledger.assertExact(own);
    assertThat(jarOf(ledger.table()))
        .isNotEqualTo(before)
        .isEqualTo(jarOf(namespace.transactions()));
    assertThat(own.admin().diagnose()).hasSize(7).allMatch(Finding::ok);

    assertThatThrownBy(own.admin()::uninstall).hasMessageContaining(ledger.table().toString());
    own.admin().disableTable(ledger.table());
    own.admin().uninstall();
    assertThat(cluster.admin().listNamespaces()).doesNotContain(namespace.name());
    assertThat(cluster.admin().getRegionServers()).hasSize(2);
  }

  @Test
  public void theDoctorNamesATableThatIsOfflineOrHasAnUnfitFamily() throws IOException {
    TableName table = newTable();
    cluster.admin().addColumnFamily(table, ColumnFamilyDescriptorBuilder.of("added"));
    assertThat(admin.diagnose())
        .anyMatch(
            found -> !found.ok() && found.detail().contains("'lahar table enable " + table + "'"));

    cluster.admin().disableTable(table);
    assertThat(admin.diagnose())
        .anyMatch(found -> !found.ok() && found.detail().contains(table + " is offline"));
    cluster.admin().deleteTable(table);
  }

  @Test
  public void aDisabledTableHoldsItsCommittedVersionsAndWorksAsBefore() throws Exception {
    TableName name =
        newPlainTable(ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMaxVersions(3).build());
    TableDescriptor original = cluster.admin().getDescriptor(name);
    try (Table plain = cluster.connection().getTable(name)) {
      plain.put(List.of(put("row", "0"), put("deleted", "0"), put("untouched", "0")));
      admin.enableTable(name);
      assertThat(admin.listTables()).contains(name);
      for (String value : List.of("1", "2", "3")) {
        long earlier = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > earlier);
        write(name, "row", value);
      }
      lahar.inTransaction(tx -> tx.table(name).delete(new Delete(Bytes.toBytes("deleted"))));
      try (ManualTransaction undone = lahar.begin();
          ManualTransaction dead = lahar.begin()) {
        writeNow(undone, name, "row", "undone");
        writeNow(dead, name, "never", "dead");
        assertThat(admin.invalidateTransaction(dead.id())).isEqualTo(Outcome.NOT_COMMITTED);
        assertThat(cells(plain)).containsExactly("row=3", "row=2", "row=1", "untouched=0");
        CheckAndMutate ifAbsent =
            CheckAndMutate.newBuilder(Bytes.toBytes("never"))
                .ifNotExists(FAMILY, COLUMN)
                .build(put("never", "plain"));
        assertThatThrownBy(() -> plain.checkAndMutate(ifAbsent))
            .hasMessageContaining("enabled for transactions");
        assertThatThrownBy(() -> plain.get(get("row").setTimeRange(0, 5)))
            .hasMessageContaining("not times");
        undone.close();
        admin.disableTable(name);
      }

      assertThat(cluster.admin().getDescriptor(name)).isEqualTo(original);
      assertThat(cells(plain)).containsExactly("row=3", "row=2", "row=1", "untouched=0");
      plain.put(List.of(put("row", "4"), put("deleted", "again")));
      assertThat(cells(plain))
          .containsExactly("deleted=again", "row=4", "row=3", "row=2", "untouched=0");
      plain.delete(new Delete(Bytes.toBytes("row")));
      assertThat(cells(plain)).containsExactly("deleted=again", "untouched=0");
      assertThatThrownBy(() -> read(name, "row")).hasMessageContaining("not enabled");

      plain.put(new Put(COLUMN, Long.MAX_VALUE - 1).addColumn(FAMILY, COLUMN, COLUMN));
      assertThatThrownBy(() -> admin.enableTable(name)).hasMessageContaining("timestamps");
    }
  }

  @Test
  public void f20_aCallInAnotherProtocolVersionIsRefusedWithBothVersions() throws Exception {
    try (Table host = cluster.connection().getTable(Namespace.DEFAULT.transactions())) {
      assertThatThrownBy(() ->
              host.append(new Append(COLUMN).addColumn(Guard.FAMILY, new byte[0], new byte[] {2})))
          .hasMessageContainingAll("version 2", "version 1");
    }
    assertThat(admin.listTransactions())
        .isSortedAccordingTo(Comparator.comparingLong(TransactionSummary::id));
  }

  private Path newerJar() throws IOException {
    Path jar =
        Files.copy(
            TestCluster.COPROCESSOR_JAR, folder.getRoot().toPath().resolve(newName() + ".jar"));
    try (var contents = FileSystems.newFileSystem(jar)) {
      Files.writeString(contents.getPath("release"), "newer");
    }
    return jar;
  }

  private String jarOf(TableName table) throws IOException {
    return Coprocessors.jarOf(cluster.admin().getDescriptor(table));
  }

  private static List<String> cells(Table table) throws IOException {
    try (ResultScanner rows = table.getScanner(new Scan().readAllVersions())) {
      return cellsOf(rows);
    }
  }

  private Path jarForANewerJava() throws IOException {
    Path jar = newerJar();
    try (var zip = FileSystems.newFileSystem(jar)) {
      Path entry = zip.getPath(Coprocessors.TABLE.replace('.', '/') + ".class");
      Files.write(
          entry, ByteBuffer.wrap(Files.readAllBytes(entry)).putShort(6, (short) 999).array());
    }
    return jar;
  }
}
