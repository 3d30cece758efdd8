<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcollect</groupId>
    <artifactId>camel-collect-examples</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>camel-collect-example-csv-to-sql</artifactId>
  <name>camel-collect :: examples :: CSV to SQL</name>
  <description>A large CSV file into SQL batches, with no row lost to a crash or a failing insert</description>

  <properties>
    <exec.mainClass>io.github.camelcollect.examples.csv.CsvToSql</exec.mainClass>
  </properties>

  <dependencies>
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
      <artifactId>camel-csv</artifactId>
      <version>4.17.0</version>
    </dependency>
  </dependencies>
</project>
