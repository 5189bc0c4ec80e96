package io.lahar.embedded;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.zookeeper.server.auth.DigestLoginModule;
import org.apache.zookeeper.server.auth.SASLAuthenticationProvider;

/**
 * HBase with Kerberos and the AccessController, and a ZooKeeper that clients log in to. Both set
 * things for the whole JVM, so no other cluster can share one with this.
 */
final class SecureCluster {
  static final String ZOOKEEPER_USER = "services";

  private static final String SERVER = "hbase/localhost";

  private final MiniKdc kdc;
  private final Path folder;
  private final Map<String, String> security = new HashMap<>();
  private final EmbeddedCluster cluster;
  private final Connection superuser;

  SecureCluster(Path folder) throws Exception {
    this.folder = folder;
    kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
    kdc.start();
    secureZooKeeper();
    String keytab = keytabOf(SERVER);
    security.put("hadoop.security.authentication", "kerberos");
    security.put("hbase.security.authentication", "kerberos");
    security.put("hbase.security.authorization", "true");
    // With this, HBase itself would answer a forbidden read with no rows and no error.
    security.put("hbase.security.access.early_out", "false");
    for (String role : List.of("master", "regionserver")) {
      security.put("hbase." + role + ".kerberos.principal", SERVER + "@" + kdc.getRealm());
      security.put("hbase." + role + ".keytab.file", keytab);
    }
    for (String role : List.of("master", "regionserver", "region")) {
      security.put("hbase.coprocessor." + role + ".classes", AccessController.class.getName());
    }
    Configuration hadoop = new Configuration();
    security.forEach(hadoop::set);
    UserGroupInformation.setConfiguration(hadoop);
    UserGroupInformation.loginUserFromKeytab(SERVER, keytab);
    cluster = EmbeddedCluster.start(folder.resolve("data"), security);
    superuser = ConnectionFactory.createConnection(settings());
  }

  Configuration settings() {
    Configuration settings = cluster.configuration();
    security.forEach(settings::set);
    return settings;
  }

  String zooKeeper() {
    return cluster.address();
  }

  Admin admin() throws IOException {
    return superuser.getAdmin();
  }

  /** Makes a principal, and runs the action with its ticket. */
  <T> T as(String user, PrivilegedExceptionAction<T> action) throws Exception {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(user, keytabOf(user)).doAs(action);
  }

  /** Returns once the server knows of it. */
  void grant(String user, Permission permission) throws IOException {
    admin().grant(new UserPermission(user, permission), false);
    await().until(() -> admin().hasUserPermissions(user, List.of(permission)).get(0));
  }

  void stop() throws IOException {
    superuser.close();
    cluster.close();
    kdc.stop();
  }

  private String keytabOf(String principal) throws Exception {
    File keytab = folder.resolve(principal.replace('/', '-') + ".keytab").toFile();
    if (!keytab.exists()) {
      kdc.createPrincipal(keytab, principal);
    }
    return keytab.getPath();
  }

  private static void secureZooKeeper() {
    String password = UUID.randomUUID().toString();
    Map<String, Map<String, String>> logins =
        Map.of(
            "Server", Map.of("user_" + ZOOKEEPER_USER, password),
            "Client", Map.of("username", ZOOKEEPER_USER, "password", password));
    System.setProperty("zookeeper.authProvider.1", SASLAuthenticationProvider.class.getName());
    // That mode forbids the password login that stands in here for a second Kerberos service.
    System.setProperty("zookeeper.fips-mode", "false");
    javax.security.auth.login.Configuration.setConfiguration(
        new javax.security.auth.login.Configuration() {
          @Override
          public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return logins.containsKey(name)
                ? new AppConfigurationEntry[] {
                  new AppConfigurationEntry(
                      DigestLoginModule.class.getName(),
                      AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
                      logins.get(name))
                }
                : null;
          }
        });
  }
}
