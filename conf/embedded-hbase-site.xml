<?xml version="1.0" encoding="UTF-8"?>
<!-- The settings of "lahar serve" and the demo. The build puts this file in the embedded cluster. -->
<configuration>
  <!-- One process, on loopback and free ports, with no web pages. -->
  <property><name>hbase.cluster.distributed</name><value>false</value></property>
  <property><name>hbase.master.hostname</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.port</name><value>0</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.port</name><value>0</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>
  <property><name>hbase.shutdown.hook</name><value>false</value></property>

  <!-- There is one copy of the data, so a commit waits for an fsync. -->
  <property><name>hbase.wal.hsync</name><value>true</value></property>
  <property><name>hbase.wal.provider</name><value>filesystem</value></property>
  <!-- With Hadoop's 4 KiB, the log makes a system call for every few events. -->
  <property><name>io.file.buffer.size</name><value>262144</value></property>

  <!-- No other server will come, and none can take over if a laptop sleeps. -->
  <property><name>hbase.master.wait.on.regionservers.mintostart</name><value>1</value></property>
  <property><name>hbase.master.wait.on.regionservers.maxtostart</name><value>1</value></property>
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>5</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>500</value></property>
  <property><name>hbase.client.pause</name><value>25</value></property>
  <property><name>hbase.client.retries.number</name><value>40</value></property>
  <property><name>zookeeper.session.timeout</name><value>86400000</value></property>

  <!-- By default HBase keeps used logs and files for minutes, which at full speed fills a disk. -->
  <property><name>hbase.master.cleaner.interval</name><value>2000</value></property>
  <property><name>hbase.master.logcleaner.ttl</name><value>1000</value></property>
  <property><name>hbase.master.hfilecleaner.ttl</name><value>1000</value></property>
  <property><name>hbase.master.local.store.walcleaner.ttl</name><value>1000</value></property>
  <property><name>hbase.master.local.store.hfilecleaner.ttl</name><value>1000</value></property>
  <property><name>hbase.hfile.compaction.discharger.interval</name><value>5000</value></property>
  <property><name>hbase.regionserver.maxlogs</name><value>32</value></property>
</configuration>
