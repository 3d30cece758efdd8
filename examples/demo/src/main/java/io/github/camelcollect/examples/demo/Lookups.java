package io.github.camelcollect.examples.demo;

import java.io.IOException;
import java.util.Map;

/** Stand-ins for a patient register and an insurer's service, over synthetic records. */
public final class Lookups {
    private static final Map<String, Object> PATIENTS = Map.of(
            "P-100", new Patient(1984, "O+", "penicillin"),
            "P-200", new Patient(2001, "A-", "none"),
            "P-300", new Patient(1957, "B+", "latex"));
    private static final Map<String, Object> POLICIES =
            Map.of("N-7001", new Cover("standard", 80), "N-7002", new Cover("senior", 100));
    private static final Map<String, Object> NOT_FOUND = Map.of("found", false);

    record Patient(int born, String bloodType, String allergies) {}

    record Cover(String plan, int percent) {}

    private Lookups() {}

    public static Object patient(Map<?, ?> visit) {
        return PATIENTS.getOrDefault(String.valueOf(visit.get("patientId")), NOT_FOUND);
    }

    /** The insurer whose policies start with S- is always down, so that the demo has a failure to show. */
    public static Object cover(Map<?, ?> visit) throws IOException {
        String policy = String.valueOf(visit.get("policyId"));
        if (policy.startsWith("S-")) {
            throw new IOException("the insurer of policy " + policy + " is not answering");
        }
        return POLICIES.getOrDefault(policy, NOT_FOUND);
    }
}
