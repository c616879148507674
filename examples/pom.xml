<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.kernelfit</groupId>
    <artifactId>kernelfit-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>kernelfit-examples</artifactId>
  <name>kernelfit-examples</name>
  <description>Small programs and builds that use kernelfit, and the tests that run them.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kernelfit</groupId>
      <artifactId>kernelfit</artifactId>
    </dependency>
    <!-- So that the command is built before the examples that run it. -->
    <dependency>
      <groupId>dev.kernelfit</groupId>
      <artifactId>kernelfit-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.kernelfit</groupId>
      <artifactId>kernelfit-test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
