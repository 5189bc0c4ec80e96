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

  <artifactId>lahar-queue-coprocessor</artifactId>
  <description>What runs in RegionServers.</description>

  <properties>
    <maven.compiler.release>${coprocessor.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lahar</groupId>
      <artifactId>lahar-queue-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Builds target/lahar-coprocessor.jar, which needs only what a RegionServer has. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/lahar-coprocessor.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <artifactSet>
                <includes>
                  <include>io.lahar:*</include>
                  <include>org.apache.tephra:*</include>
                  <include>it.unimi.dsi:*</include>
                  <include>org.locationtech.jts:*</include>
                  <include>com.google.guava:guava</include>
                  <include>com.google.guava:failureaccess</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.google.common</pattern>
                  <shadedPattern>io.lahar.shaded.guava</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>it.unimi.dsi.fastutil</pattern>
                  <shadedPattern>io.lahar.shaded.fastutil</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.locationtech.jts</pattern>
                  <shadedPattern>io.lahar.shaded.jts</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.tephra</pattern>
                  <shadedPattern>io.lahar.shaded.tephra</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>co.cask.tephra</pattern>
                  <shadedPattern>io.lahar.shaded.cask</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
