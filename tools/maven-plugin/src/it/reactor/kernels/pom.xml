<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.kernelfit.it</groupId>
    <artifactId>reactor</artifactId>
    <version>1</version>
  </parent>
  <artifactId>kernels</artifactId>

  <build>
    <resources>
      <resource>
        <directory>@root@/examples/data</directory>
        <targetPath>native</targetPath>
      </resource>
    </resources>
  </build>
</project>
