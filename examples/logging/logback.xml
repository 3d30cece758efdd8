<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%logger{0}: %msg%n%ex{0}</pattern>
    </encoder>
  </appender>

  <!-- What the routes log is shown. The frameworks speak only when something is wrong. -->
  <logger name="org" level="WARN"/>
  <logger name="io" level="WARN"/>
  <!-- It logs a failure to start and also throws it. -->
  <logger name="org.apache.camel.impl.engine.AbstractCamelContext" level="OFF"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
