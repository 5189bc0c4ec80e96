package io.lahar.embedded;

import static org.apache.hadoop.hbase.security.access.Permission.Action.ADMIN;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.apache.hadoop.hbase.security.access.Permission.Action.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.junit.After;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.TestName;
import org.junit.rules.Timeout;

/** The grants of docs/security.md, with a Kerberos principal for each user. */
public class SecurityTest {
  private static final Namespace LAHAR = Namespace.DEFAULT;
  private static final TableName ACCOUNTS = TableName.valueOf("accounts");
  private static final byte[] KEY = {'k'};
  private static final String GROUP = "group";

  @ClassRule public static final TemporaryFolder FOLDER = new TemporaryFolder();

  private static SecureCluster cluster;
  private static LaharClient root;

  @Rule public final TestName test = new TestName();
  @Rule public final Timeout timeout = Timeout.seconds(120);

  private final List<LaharClient> clients = new ArrayList<>();
  private QueueRef<String> queue;

  @BeforeClass
  public static void startCluster() throws Exception {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
    cluster = new SecureCluster(FOLDER.getRoot().toPath());
    root = LaharClient.connect(cluster.settings());
    cluster
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(ACCOUNTS)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(KEY))
                .build());
    root.admin().enableTable(ACCOUNTS);
    grantApplication("billing");
    grantApplication("shipping");
    grant("billing", ACCOUNTS, READ, WRITE);
    cluster.grant(
        "operator", Permission.newBuilder(LAHAR.name()).withActions(READ, WRITE, ADMIN).build());
  }

  @AfterClass
  public static void stopCluster() throws IOException {
    root.close();
    cluster.stop();
  }

  @Before
  public void createQueue() {
    queue = QueueRef.of(test.getMethodName(), Codec.text());
    root.admin().createQueue(queue);
    root.admin().createGroup(queue, GROUP, Routing.spread().partitions(1));
  }

  @After
  public void closeClients() {
    clients.forEach(LaharClient::close);
  }

  @Test
  public void anApplicationMakesTheRoundTrip() throws Exception {
    LaharClient billing = connect("billing");
    billing.admin().ensureQueue(queue);
    billing.admin().ensureGroup(queue, GROUP, Routing.spread());
    billing.inTransaction(tx -> tx.enqueue(queue, Event.of("paid")));

    try (Worker worker =
        billing
            .worker(queue, GROUP)
            .start((tx, batch) -> tx.table(ACCOUNTS).increment(KEY, KEY, KEY, batch.size()))) {
      await().until(() -> worker.finishedEvents() == 1);
    }

    assertThat(billing.callInTransaction(tx -> tx.table(ACCOUNTS).get(new Get(KEY))).value())
        .isEqualTo(Bytes.toBytes(1L));
  }

  @Test
  public void aUserWithoutRightsCanDoNothing() throws Exception {
    root.inTransaction(tx -> tx.enqueue(queue, Event.of("secret")));
    LaharClient stranger = connect("stranger");

    assertRefused(stranger::begin);
    assertRefused(() -> stranger.outcome(1));
    assertRefused(stranger.admin()::listQueues);
    assertRefused(stranger.admin()::install);
    assertRefused(stranger.admin()::uninstall);
    assertRefused(() -> stranger.admin().backup("stolen"));
    try (Connection hbase =
        cluster.as("stranger", () -> ConnectionFactory.createConnection(cluster.settings()))) {
      for (TableName table : LAHAR.tables()) {
        assertThat(hbase.getTable(table).getScanner(new Scan().setRaw(true))).isEmpty();
      }
    }
  }

  @Test
  public void anApplicationCannotAdminister() throws Exception {
    LaharClient billing = connect("billing");

    assertRefused(billing.admin()::install);
    assertRefused(billing.admin()::uninstall);
    assertRefused(() -> billing.admin().dropQueue(queue));
    assertRefused(() -> billing.admin().disableTable(ACCOUNTS));
    assertRefused(() -> billing.admin().backup("mine"));
    assertRefused(() -> billing.tephra().truncateInvalidTx(Set.of(1L)));
    try (Connection hbase =
        cluster.as("billing", () -> ConnectionFactory.createConnection(cluster.settings()))) {
      Table host = hbase.getTable(LAHAR.transactions());
      assertThatThrownBy(() ->
              host.delete(Guard.add(new Delete(Bytes.toBytes("c")).addFamily(Bytes.toBytes("j")))))
          .hasMessageContaining("Only Lahar's transaction host");
    }
    assertThat(root.admin().listQueues()).contains(queue.name());
  }

  @Test
  public void anOperatorWhoCannotSeeAnEnabledTableCannotLeaveItBehind() throws Exception {
    LaharAdmin operator = connect("operator").admin();
    assertRefused(operator::uninstall);
    assertRefused(() -> operator.backup("partial"));
    operator.dropQueue(queue);
  }

  @Test
  public void anApplicationKeepsItsRightsThroughARestoreAndGetsNoneToACopy() throws Exception {
    root.admin().backup("whole");
    root.admin().restoreInPlace("whole");
    LaharClient billing = connect("billing");
    await()
        .ignoreException(RefusedException.class)
        .untilAsserted(() -> billing.inTransaction(tx -> tx.enqueue(queue, Event.of("paid"))));

    try (LaharClient copy = LaharClient.builder(cluster.settings()).namespace("copy").connect()) {
      copy.admin().restore("whole");
    }
    assertThat(
            cluster
                .admin()
                .hasUserPermissions(
                    "billing",
                    List.of(
                        Permission.newBuilder(TableName.valueOf("copy:events"))
                            .withActions(READ)
                            .build())))
        .containsExactly(false);
  }

  @Test
  public void onlyItsOwnerAndAnOperatorCanEndATransaction() throws Exception {
    LaharClient billing = connect("billing");
    LaharClient shipping = connect("shipping");
    try (ManualTransaction first = billing.begin();
        ManualTransaction second = billing.begin()) {
      // The host reloads from its log, which must name the owners.
      cluster.admin().disableTable(LAHAR.transactions());
      cluster.admin().enableTable(LAHAR.transactions());

      assertRefused(() -> shipping.admin().invalidateTransaction(first.id()));
      assertRefused(() ->
          shipping
              .tephra()
              .abort(
                  new org.apache.tephra.Transaction(0, first.id(), new long[0], new long[0], 0)));

      assertThat(billing.admin().invalidateTransaction(first.id()))
          .isEqualTo(Outcome.NOT_COMMITTED);
      assertThat(connect("operator").admin().invalidateTransaction(second.id()))
          .isEqualTo(Outcome.NOT_COMMITTED);
    }
  }

  @Test
  public void aForbiddenReadIsAnErrorAndNotAnEmptyResult() throws Exception {
    root.inTransaction(tx -> tx.enqueue(queue, Event.of("kept")));
    grantApplication("producer");
    grant("producer", LAHAR.events(), WRITE);
    await()
        .until(() ->
            !cluster
                .admin()
                .hasUserPermissions(
                    "producer",
                    List.of(Permission.newBuilder(LAHAR.events()).withActions(READ).build()))
                .get(0));
    LaharClient producer = connect("producer");

    await().untilAsserted(() -> assertRefused(() -> producer.begin().take(queue, GROUP)));
    assertRefused(() -> producer.inTransaction(tx -> tx.table(ACCOUNTS).get(new Get(KEY))));
    producer.inTransaction(tx -> tx.enqueue(queue, Event.of("added")));

    assertThat(root.callInTransaction(tx -> tx.take(queue, GROUP)).values())
        .containsExactly("kept", "added");
  }

  @Test
  public void rightsToOneInstallationGiveNoneToAnother() throws Exception {
    LaharClient.Builder other = LaharClient.builder(cluster.settings()).namespace("other");
    try (LaharClient asRoot = other.connect();
        LaharClient asOperator = cluster.as("operator", other::connect)) {
      asRoot.admin().install();

      assertRefused(asOperator::begin);
    }
  }

  @Test
  public void onlyAGroupsUsersCanChangeItsNode() throws Exception {
    Configuration settings = cluster.settings();
    settings.set("lahar.zookeeper.acl", "sasl:shipping:cdrw");
    ZKClientConfig noLogin = new ZKClientConfig();
    noLogin.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    try (LaharClient lahar = LaharClient.connect(settings);
        Worker worker = lahar.worker(queue, GROUP).start((tx, batch) -> {});
        ZooKeeper anonymous = new ZooKeeper(cluster.zooKeeper(), 30_000, event -> {}, noLogin)) {
      await().until(() -> !worker.partitions().isEmpty());
      String group =
          "/lahar/lahar/" + Collections.max(anonymous.getChildren("/lahar/lahar", false));
      String member = group + "/" + anonymous.getChildren(group, false).get(0);

      assertThat(anonymous.getACL(group, null))
          .extracting(acl -> acl.getId().getId())
          .containsExactlyInAnyOrder(SecureCluster.ZOOKEEPER_USER, "shipping", "anyone");
      for (ThrowingCallable change :
          List.<ThrowingCallable>of(
              () -> anonymous.setData(group, KEY, -1),
              () -> anonymous.delete(member, -1),
              () -> anonymous.delete(group, -1),
              () ->
                  anonymous.create(
                      group + "/pause-", KEY, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL))) {
        assertThatThrownBy(change).isInstanceOf(KeeperException.NoAuthException.class);
      }
    }
  }

  private static void grantApplication(String user) throws IOException {
    grant(user, LAHAR.transactions(), WRITE);
    grant(user, LAHAR.catalog(), READ);
    grant(user, LAHAR.cursors(), READ, WRITE);
    grant(user, LAHAR.events(), READ, WRITE);
    grant(user, LAHAR.waiting(), READ, WRITE);
    grant(user, LAHAR.sent(), READ, WRITE);
    grant(user, LAHAR.routing(), READ, WRITE);
  }

  private static void grant(String user, TableName table, Permission.Action... actions)
      throws IOException {
    cluster.grant(user, Permission.newBuilder(table).withActions(actions).build());
  }

  private LaharClient connect(String user) throws Exception {
    clients.add(cluster.as(user, () -> LaharClient.connect(cluster.settings())));
    return Iterables.getLast(clients);
  }

  private static void assertRefused(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(RefusedException.class)
        .hasMessageFindingMatch("Insufficient permissions|needs the right|may not administer");
  }
}
