<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.github.camelcollect</groupId>
  <artifactId>camel-collect-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <name>camel-collect</name>
  <description>Fan-in, batching and split rejoining for Apache Camel</description>

  <modules>
    <module>camel-collect-component</module>
    <module>camel-collect-starter</module>
    <module>examples</module>
    <module>benchmarks</module>
    <module>kill-tests</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- A fixed time for the entries of the jars, so that one commit always builds the same bytes. -->
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>

    <!-- The oldest supported lines, which the jars are compiled against. -Pnewest switches to the other pair. -->
    <camel.version>4.18.0</camel.version>
    <spring-boot.version>3.5.16</spring-boot.version>
    <spring.version>6.2.15</spring.version>
    <hibernate.version>6.6.53.Final</hibernate.version>
    <!-- For tooling and for the Camel modules that are used at this version on both lines. -->
    <camel-baseline.version>4.18.0</camel-baseline.version>
    <camel-jsonata.version>4.17.0</camel-jsonata.version>

    <jsonata.version>0.9.10</jsonata.version>
    <jspecify.version>1.0.1</jspecify.version>
    <slf4j.version>2.0.17</slf4j.version>
    <junit.version>5.13.4</junit.version>

    <!-- Tests are short-lived, so the optimising compiler costs them more than it saves. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g</argLine>
    <!-- The tests that kill JVMs or put a database under load. -Plong runs them too. -->
    <excludedGroups>long</excludedGroups>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.camel</groupId>
        <artifactId>camel-bom</artifactId>
        <version>${camel.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.apache.camel</groupId>
        <artifactId>camel-jsonata</artifactId>
        <version>${camel-jsonata.version}</version>
        <exclusions>
          <exclusion>
            <groupId>org.apache.camel</groupId>
            <artifactId>*</artifactId>
          </exclusion>
          <exclusion>
            <groupId>com.fasterxml.jackson.core</groupId>
            <artifactId>*</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
      <!-- camel-jsonata brings an older engine than combine=reduce needs. -->
      <dependency>
        <groupId>com.dashjoin</groupId>
        <artifactId>jsonata</artifactId>
        <version>${jsonata.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.camelcollect</groupId>
        <artifactId>camel-collect-component</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>${jspecify.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
          <configuration>
            <redirectTestOutputToFile>true</redirectTestOutputToFile>
            <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
          <configuration>
            <java>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- Adds the tests that are tagged long, and more seeds for the random ones. -->
    <profile>
      <id>long</id>
      <properties>
        <excludedGroups />
        <collect.seeds>8</collect.seeds>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <systemPropertyVariables>
                <collect.seeds>${collect.seeds}</collect.seeds>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>newest</id>
      <properties>
        <camel.version>4.22.3</camel.version>
        <spring-boot.version>4.1.3</spring-boot.version>
        <spring.version>7.0.11</spring.version>
        <hibernate.version>7.2.6.Final</hibernate.version>
      </properties>
    </profile>

    <!-- The sources and Javadoc jars. -Dquick leaves them out. -->
    <profile>
      <id>companion-jars</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.3.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.11.2</version>
            <configuration>
              <javadocExecutable>${java.home}/bin/javadoc</javadocExecutable>
              <doclint>all,-missing</doclint>
              <excludePackageNames>*.internal.*</excludePackageNames>
              <notimestamp>true</notimestamp>
              <!-- Some optional dependencies cannot be put on the module path. -->
              <legacyMode>true</legacyMode>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
              <additionalOptions>--no-platform-links</additionalOptions>
              <additionalJOptions>-J-XX:TieredStopAtLevel=1</additionalJOptions>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The formatter check, the linter and the null checker. -Dquick leaves them out. -->
    <profile>
      <id>checks</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
        <error-prone.flags>-Xplugin:ErrorProne -XepDisableWarningsInGeneratedCode</error-prone.flags>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${error-prone.flags} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.github.camelcollect -XepExcludedPaths:.*/(generated|generated-sources)/.*</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs>
                    <arg>-XDcompilePolicy=simple</arg>
                    <arg>--should-stop=ifError=FLOW</arg>
                    <arg>${error-prone.flags} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=io.github.camelcollect</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
