<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcollect</groupId>
    <artifactId>camel-collect-examples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>camel-collect-example-kafka-to-sql</artifactId>
  <name>camel-collect :: examples :: Kafka to SQL</name>
  <description>A topic into SQL batches by key, with no row lost to a crash or a failing insert</description>

  <properties>
    <exec.mainClass>io.github.camelcollect.examples.readings.KafkaToSql</exec.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.camelcollect</groupId>
      <artifactId>camel-collect-example-broker</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <!-- Spring brings its own, and prints a complaint about a second. -->
        <exclusion>
          <groupId>commons-logging</groupId>
          <artifactId>commons-logging</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.github.camelcollect</groupId>
      <artifactId>camel-collect-example-crash-drill</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-kafka</artifactId>
    </dependency>
  </dependencies>
</project>
