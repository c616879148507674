<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.kernelfit</groupId>
    <artifactId>kernelfit-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>dev.kernelfit.gradle.plugin</artifactId>
  <packaging>pom</packaging>
  <name>kernelfit-gradle-marker</name>
  <description>Leads Gradle from the plugin id dev.kernelfit to the plugin's jar.</description>

  <dependencies>
    <dependency>
      <groupId>dev.kernelfit</groupId>
      <artifactId>kernelfit-gradle-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Not passed on, so that a repository with kernelfit alone in it is enough. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
