package io.lahar.coprocessor;

import io.lahar.tx.internal.host.Caller;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.coprocessor.CoprocessorHost;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessChecker;
import org.apache.hadoop.hbase.security.access.AccessController;
import org.apache.hadoop.hbase.security.access.AuthManager;
import org.apache.hadoop.hbase.security.access.Permission;
import org.jspecify.annotations.Nullable;

/** What HBase's AccessController lets users do with one region's table. */
final class Rights {
  private final TableName table;
  private final @Nullable AuthManager grants;

  Rights(RegionCoprocessorEnvironment region, RegionServerServices server) {
    Configuration settings = region.getConfiguration();
    boolean enforced =
        AccessChecker.isAuthorizationSupported(settings)
            && settings
                .get(CoprocessorHost.REGION_COPROCESSOR_CONF_KEY, "")
                .contains(AccessController.class.getName());
    table = region.getRegionInfo().getTable();
    grants = enforced ? server.getAccessChecker().getAuthManager() : null;
  }

  Caller callerOf(ObserverContext<RegionCoprocessorEnvironment> context) {
    User user = context.getCaller().orElse(null);
    return grants == null || user == null
        ? Caller.ANYONE
        : new Caller(
            user.getShortName(), grants.authorizeUserTable(user, table, Permission.Action.ADMIN));
  }

  /**
   * HBase can be set to answer a forbidden read with no rows. A consumer would then pass its events
   * by, and a counter would start again from zero.
   */
  void requireRead(ObserverContext<RegionCoprocessorEnvironment> context) throws IOException {
    require(context, Permission.Action.READ);
  }

  /**
   * HBase can be set to check a write only when it stores it, which a call to the host never is.
   */
  void requireWrite(ObserverContext<RegionCoprocessorEnvironment> context) throws IOException {
    require(context, Permission.Action.WRITE);
  }

  private void require(
      ObserverContext<RegionCoprocessorEnvironment> context, Permission.Action right)
      throws IOException {
    User user = context.getCaller().orElse(null);
    if (grants != null && user != null && !grants.authorizeUserTable(user, table, right)) {
      throw new AccessDeniedException(
          "User '"
              + user.getShortName()
              + "' needs the right "
              + right
              + " on the whole of table "
              + table
              + ".");
    }
  }
}
