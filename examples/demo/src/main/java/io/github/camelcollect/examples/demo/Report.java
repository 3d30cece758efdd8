package io.github.camelcollect.examples.demo;

import io.github.camelcollect.CollectedSet;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.Exchange;

/** Prints what became of each visit. */
final class Report {
    private final PrintStream out;
    private int joined;
    private int failed;

    Report(PrintStream out) {
        this.out = out;
    }

    synchronized void joined(Exchange visit) {
        joined++;
        print(visit, "joined", visit.getMessage().getBody(String.class).strip());
    }

    synchronized void failed(Exchange visit) {
        failed++;
        List<CollectedSet.Result> results =
                visit.getVariable(CollectedSet.VARIABLE, CollectedSet.class).getResults();
        Map<String, Object> unread = results.get(0).getErrorInfo();
        if (unread != null) {
            print(visit, "UNREADABLE", String.valueOf(unread.get("error")));
        } else if (results.stream().anyMatch(result -> result.getErrorInfo() != null)) {
            print(visit, "FAILED", results.stream().map(Report::outcomeOf).collect(Collectors.joining("\n  ")));
        } else {
            print(visit, "NOT WRITTEN", String.valueOf(visit.getProperty(Exchange.EXCEPTION_CAUGHT)));
        }
    }

    synchronized String totals() {
        return joined + " joined, " + failed + " failed.";
    }

    private static String outcomeOf(CollectedSet.Result branch) {
        Map<String, Object> failure = branch.getErrorInfo();
        return branch.getSource() + ": " + branch.getStatus() + (failure == null ? "" : ", " + failure.get("error"));
    }

    private void print(Exchange visit, String outcome, String detail) {
        out.println(visit.getMessage().getHeader(Exchange.FILE_NAME) + " " + outcome + "\n  " + detail);
    }
}
