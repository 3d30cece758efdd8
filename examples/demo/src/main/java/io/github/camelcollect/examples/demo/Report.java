package io.github.camelcollect.examples.demo;

import io.github.camelcollect.CollectedSet;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;

/** What became of each visit. Sets of different runs leave in any order, so it is printed at the end, by file name. */
final class Report {
    private final Map<String, String> outcomes = new TreeMap<>();
    private int joined;
    private int failed;

    synchronized void joined(Exchange visit) {
        joined++;
        note(visit, "joined", visit.getMessage().getBody(String.class).strip());
    }

    synchronized void failed(Exchange visit) {
        failed++;
        List<CollectedSet.Result> results =
                visit.getVariable(CollectedSet.VARIABLE, CollectedSet.class).getResults();
        Map<String, Object> unread = results.get(0).getErrorInfo();
        if (unread != null) {
            note(visit, "UNREADABLE", String.valueOf(unread.get("error")));
        } else if (results.stream().anyMatch(result -> result.getErrorInfo() != null)) {
            note(visit, "FAILED", results.stream().map(Report::outcomeOf).collect(Collectors.joining("\n  ")));
        } else {
            note(visit, "NOT WRITTEN", String.valueOf(visit.getProperty(Exchange.EXCEPTION_CAUGHT)));
        }
    }

    synchronized void print(PrintStream out) {
        outcomes.forEach((file, outcome) -> out.println(file + " " + outcome));
    }

    synchronized String totals() {
        return joined + " joined, " + failed + " failed.";
    }

    private static String outcomeOf(CollectedSet.Result branch) {
        Map<String, Object> failure = branch.getErrorInfo();
        return branch.getSource() + ": " + branch.getStatus() + (failure == null ? "" : ", " + failure.get("error"));
    }

    private void note(Exchange visit, String outcome, String detail) {
        outcomes.put(visit.getMessage().getHeader(Exchange.FILE_NAME, String.class), outcome + "\n  " + detail);
    }
}
