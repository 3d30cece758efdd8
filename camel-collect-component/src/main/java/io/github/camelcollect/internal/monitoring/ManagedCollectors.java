package io.github.camelcollect.internal.monitoring;

import io.github.camelcollect.internal.data.Json;
import io.github.camelcollect.ops.Operations;
import org.apache.camel.StaticService;
import org.apache.camel.api.management.ManagedAttribute;
import org.apache.camel.api.management.ManagedOperation;
import org.apache.camel.api.management.ManagedResource;
import org.apache.camel.support.service.ServiceSupport;

/** The operations as an MBean. Answers are JSON text, so that a JMX client needs none of these classes. */
@ManagedResource(description = "The collectors of the collect: component")
public final class ManagedCollectors extends ServiceSupport implements StaticService {
    private final Operations operations;

    ManagedCollectors(Operations operations) {
        this.operations = operations;
    }

    @ManagedAttribute(description = "Every collector with its wires, counts and problems, as JSON")
    public String getCollectors() {
        return Json.write(operations.collectors());
    }

    @ManagedAttribute(description = "The triggers, wires and collectors, as a Mermaid flowchart")
    public String getDiagram() {
        return operations.diagram();
    }

    @ManagedOperation(description = "A page of open sets, oldest first, as JSON. Takes the collector, offset and limit")
    public String openSets(String collector, int offset, int limit) {
        return Json.write(operations.openSets(collector, offset, limit));
    }

    @ManagedOperation(description = "One open set as JSON, or null. Takes the collector and the key")
    public String openSet(String collector, String key) {
        return Json.write(operations.openSet(collector, key).orElse(null));
    }

    @ManagedOperation(
            description =
                    "Whether a key's sets are open, being retried or parked, as JSON. Takes the collector and the key")
    public String find(String collector, String key) {
        return Json.write(operations.find(collector, key));
    }

    @ManagedOperation(description = "Sends an open set as it stands. Takes the collector and the key")
    public boolean complete(String collector, String key) {
        return operations.complete(collector, key);
    }

    @ManagedOperation(description = "Ends an open set as its timeout or window would. Takes the collector and the key")
    public boolean expire(String collector, String key) {
        return operations.expire(collector, key);
    }

    @ManagedOperation(description = "Ends every open set as its timeout or window would. Takes the collector")
    public int expireAll(String collector) {
        return operations.expireAll(collector);
    }

    @ManagedOperation(
            description = "Discards a key's open set, or else its parked ones. Takes the collector and the key")
    public boolean reset(String collector, String key) {
        return operations.reset(collector, key);
    }

    @ManagedOperation(
            description = "A page of parked sets, oldest first, as JSON. Takes the collector, offset and limit")
    public String parkedSets(String collector, int offset, int limit) {
        return Json.write(operations.parkedSets(collector, offset, limit));
    }

    @ManagedOperation(description = "Has a parked set delivered again. Takes the collector and the set's id")
    public boolean replay(String collector, String id) {
        return operations.replay(collector, id);
    }

    @ManagedOperation(description = "Sends a parked set as it stands. Takes the collector and the set's id")
    public boolean sendParked(String collector, String id) {
        return operations.sendParked(collector, id);
    }

    @ManagedOperation(description = "Has every parked set of a collector delivered again")
    public int replayAll(String collector) {
        return operations.replayAll(collector);
    }

    @ManagedOperation(description = "Deletes a parked set for good. Takes the collector and the set's id")
    public boolean deleteParked(String collector, String id) {
        return operations.deleteParked(collector, id);
    }
}
