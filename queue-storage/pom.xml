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

  <artifactId>lahar-queue-storage</artifactId>
  <description>How queues are stored, and the logic on it that client and coprocessor share.</description>

  <properties>
    <maven.compiler.release>${coprocessor.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lahar</groupId>
      <artifactId>lahar-tx-integration</artifactId>
    </dependency>
    <dependency>
      <groupId>org.locationtech.jts</groupId>
      <artifactId>jts-core</artifactId>
    </dependency>
  </dependencies>
</project>
