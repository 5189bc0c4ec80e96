<?xml version="1.0" encoding="UTF-8"?>
<!--
  Settings to consider for a real cluster's hbase-site.xml. Lahar needs none of them to be correct:
  "lahar install" sets what it needs on its own tables.
-->
<configuration>
  <!-- On RegionServers. Set it to true if commits must survive a loss of power to every DataNode. -->
  <property><name>hbase.wal.hsync</name><value>false</value></property>

  <!--
    On masters. Every event passes through the log once for each layout. By default HBase keeps used
    logs for ten minutes and used files for five, which at 100 MB a second is 60 GB of logs alone.
  -->
  <property><name>hbase.master.logcleaner.ttl</name><value>60000</value></property>
  <property><name>hbase.master.hfilecleaner.ttl</name><value>60000</value></property>
  <property><name>hbase.master.cleaner.interval</name><value>60000</value></property>

  <!--
    On RegionServers. When the transaction host's server freezes or its machine dies, commits stop for
    this long, and then until HBase has reopened the region. The default is 90 seconds, and clients
    give up after 60. It must stay above the servers' longest pause for garbage collection.
  -->
  <property><name>zookeeper.session.timeout</name><value>30000</value></property>
</configuration>
