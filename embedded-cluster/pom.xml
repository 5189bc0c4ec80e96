<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lahar</groupId>
    <artifactId>lahar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lahar-embedded-cluster</artifactId>
  <description>A durable HBase and ZooKeeper in one process, with Lahar installed.</description>

  <dependencies>
    <dependency>
      <groupId>io.lahar</groupId>
      <artifactId>lahar-queue-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lahar</groupId>
      <artifactId>lahar-queue-coprocessor</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minikdc</artifactId>
      <version>${hadoop.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../conf</directory>
        <includes>
          <include>embedded-hbase-site.xml</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
