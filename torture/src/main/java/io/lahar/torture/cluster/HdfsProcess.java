package io.lahar.torture.cluster;

import java.io.IOException;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A new HDFS: a NameNode and one DataNode. */
final class HdfsProcess {
  private HdfsProcess() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    NameNode.format(new HdfsConfiguration());
    NameNode names = new NameNode(new HdfsConfiguration());
    DataNode.createDataNode(new String[0], new HdfsConfiguration());
    names.join();
  }
}
