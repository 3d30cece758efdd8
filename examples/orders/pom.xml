<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcollect</groupId>
    <artifactId>camel-collect-examples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>camel-collect-example-orders</artifactId>
  <name>camel-collect :: examples :: orders</name>
  <description>Splits orders into lines, prices them in parallel, and rejoins both levels</description>

  <properties>
    <exec.mainClass>io.github.camelcollect.examples.orders.Orders</exec.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.camel</groupId>
      <artifactId>camel-jackson</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <version>${logback.version}</version>
    </dependency>
  </dependencies>
</project>
