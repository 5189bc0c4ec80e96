package io.lahar.coordinator;

import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.utils.ZKPaths;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;

/**
 * Who may change Lahar's nodes on an ensemble that clients log in to. A group's node belongs to the
 * user who made it, and to those that a setting names. Anyone may read it.
 */
final class NodeAcls implements ACLProvider {
  /** More users of groups, as in {@code sasl:billing:cdrw,sasl:ops:cdrw}. */
  static final String SETTING = "lahar.zookeeper.acl";

  private static final int DEPTH_OF_GROUPS = 3;

  private final List<ACL> ofGroups;
  private final List<ACL> ofFolders;

  NodeAcls(Configuration settings) {
    List<ACL> named = ZKUtil.parseACLs(settings.get(SETTING));
    boolean secured = logsIn();
    ofGroups = secured ? ownedWith(named, ZooDefs.Perms.READ) : ZooDefs.Ids.OPEN_ACL_UNSAFE;
    // ZooKeeper has no id for "whoever has logged in", and every user must be able to add a group.
    ofFolders = secured ? ownedWith(named, ZooDefs.Perms.READ | ZooDefs.Perms.CREATE) : ofGroups;
  }

  @Override
  public List<ACL> getDefaultAcl() {
    return ofGroups;
  }

  @Override
  public List<ACL> getAclForPath(String path) {
    return ZKPaths.split(path).size() < DEPTH_OF_GROUPS ? ofFolders : ofGroups;
  }

  // ZooKeeper asks the list whether it contains null, which an immutable one refuses.
  private static List<ACL> ownedWith(List<ACL> named, int anyonesRights) {
    List<ACL> all = new ArrayList<>(ZooDefs.Ids.CREATOR_ALL_ACL);
    all.addAll(named);
    all.add(new ACL(anyonesRights, ZooDefs.Ids.ANYONE_ID_UNSAFE));
    return all;
  }

  /** ZooKeeper's client logs in exactly when it has an entry in the JAAS configuration. */
  private static boolean logsIn() {
    ZKClientConfig client = new ZKClientConfig();
    String entry =
        client.getProperty(
            ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, ZKClientConfig.LOGIN_CONTEXT_NAME_KEY_DEFAULT);
    return client.isSaslClientEnabled()
        && javax.security.auth.login.Configuration.getConfiguration()
                .getAppConfigurationEntry(entry)
            != null;
  }
}
