<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.camelcollect</groupId>
    <artifactId>camel-collect-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>camel-collect-examples</artifactId>
  <packaging>pom</packaging>
  <name>camel-collect :: examples</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <logback.version>1.5.18</logback.version>
    <kafka.version>4.3.2</kafka.version>
  </properties>

  <!-- These run on both Camel lines, as Kafka's commits differ between them. -->
  <modules>
    <module>support/broker</module>
    <module>support/crash-drill</module>
    <module>kafka-to-sql</module>
  </modules>

  <dependencyManagement>
    <dependencies>
      <!-- The broker runs in an example's own process, so the client must be of its version. -->
      <dependency>
        <groupId>org.apache.kafka</groupId>
        <artifactId>kafka-clients</artifactId>
        <version>${kafka.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.github.camelcollect</groupId>
      <artifactId>camel-collect-component</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>${project.basedir}/../logging</directory>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- The other examples use the default Camel line. Naming the empty profile below turns this one off. -->
    <profile>
      <id>default-line</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <modules>
        <module>demo</module>
        <module>orders</module>
        <module>documents</module>
        <module>quotes</module>
        <module>testing</module>
        <module>quarkus</module>
        <module>csv-to-sql</module>
        <module>kafka-orders</module>
      </modules>
    </profile>
    <profile>
      <id>newest</id>
    </profile>

    <!-- -Drun starts an example's exec.mainClass, in the first phase in which the component is whole. -->
    <profile>
      <id>run</id>
      <activation>
        <property>
          <name>run</name>
        </property>
        <file>
          <exists>${basedir}/src/main</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>generate-test-sources</phase>
                <goals>
                  <goal>java</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
