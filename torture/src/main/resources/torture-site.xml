<?xml version="1.0" encoding="UTF-8"?>
<!-- The settings of the torture run's servers, but for their folders and ports. -->
<configuration>
  <!-- Everything listens on loopback, on free ports. -->
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:0</value></property>
  <property><name>dfs.datanode.hostname</name><value>localhost</value></property>
  <property><name>hbase.cluster.distributed</name><value>true</value></property>
  <property><name>hbase.master.hostname</name><value>localhost</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.port</name><value>0</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>localhost</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.port</name><value>0</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>

  <!-- One DataNode, which is never killed, so that what it has been sent is safe without an fsync. -->
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>hbase.wal.hsync</name><value>false</value></property>

  <!-- Failures are noticed and mended in seconds, so that an hour has room for many. -->
  <property><name>zookeeper.session.timeout</name><value>8000</value></property>
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>hbase.lease.recovery.first.timeout</name><value>1500</value></property>
  <property><name>hbase.lease.recovery.dfs.timeout</name><value>4000</value></property>
  <property><name>hbase.lease.recovery.pause</name><value>200</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>1000</value></property>
  <property><name>hbase.master.wait.on.regionservers.timeout</name><value>1500</value></property>
  <property><name>hbase.master.wait.on.regionservers.interval</name><value>500</value></property>
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>10</value></property>
  <property><name>hbase.regionserver.abort.timeout</name><value>10000</value></property>

  <!-- Small memstores flush often. Used files go soon, or they would fill the disk. -->
  <property><name>hbase.hregion.memstore.flush.size</name><value>16777216</value></property>
  <property><name>hbase.regionserver.hlog.blocksize</name><value>33554432</value></property>
  <property><name>hbase.regionserver.maxlogs</name><value>8</value></property>
  <property><name>hbase.master.cleaner.interval</name><value>5000</value></property>
  <property><name>hbase.master.logcleaner.ttl</name><value>5000</value></property>
  <property><name>hbase.master.hfilecleaner.ttl</name><value>5000</value></property>
  <property><name>hbase.hfile.compaction.discharger.interval</name><value>5000</value></property>
  <property><name>hbase.catalogjanitor.interval</name><value>10000</value></property>
</configuration>
