# Batches sensor readings per device, by count or by time, and reports each batch's mean.
# Run it with: examples/run demo examples/sensors/routes.yaml

- route:
    id: readings
    from:
      uri: timer:sample?repeatCount=1&delay=0
      steps:
        - setBody:
            expression:
              constant:
                expression: >
                  [{"device": "boiler", "celsius": 71.0}, {"device": "cellar", "celsius": 11.5},
                   {"device": "boiler", "celsius": 72.5}, {"device": "boiler", "celsius": 77.0},
                   {"device": "cellar", "celsius": 12.5}]
        - unmarshal:
            json: {}
        - split:
            expression: {simple: {expression: "${body}"}}
            steps:
              - to: {uri: "collect:readings"}

# The boiler's batch leaves at its third reading. The cellar's leaves when its window ends.
- route:
    id: report
    from:
      uri: collect:readings
      parameters:
        mode: mixed
        count: 3
        window: 1s
        correlate: body.device
        initial: '{"sum": 0}'
        reduce: '{"device": payload.device, "sum": $A.sum + payload.celsius, "readings": $N}'
      steps:
        - to: {uri: "jsonata:report.jsonata?outputType=JsonString"}
        - to: {uri: "log:report?plain=true"}
