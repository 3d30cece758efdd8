package io.github.camelcollect.internal.options;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the option that a user means, or says what to write instead. */
public final class OptionNames {
    private static final Map<String, String> FROM_AGGREGATE = Map.ofEntries(
            Map.entry("completionsize", "mode=count&count=…, or mode=mixed"),
            Map.entry("completionsizeexpression", "mode=auto with partCount"),
            Map.entry("completiontimeout", "timeout"),
            Map.entry("completioninterval", "mode=time&window=…"),
            Map.entry("completionfrombatchconsumer", "completionPredicate=${exchangeProperty.CamelBatchComplete}"),
            Map.entry("completiononnewcorrelationgroup", "mode=propertyChange&changeOn=…"),
            Map.entry("correlationexpression", "correlate"),
            Map.entry("correlationkey", "correlate"),
            Map.entry("aggregationstrategy", "combine"),
            Map.entry("strategyref", "combine"),
            Map.entry("aggregationrepository", "dataSource"),
            Map.entry("closecorrelationkeyoncompletion", "rememberFor"),
            Map.entry("discardoncompletiontimeout", "onTimeout=discard"),
            Map.entry("discardonaggregationfailure", "discardUri"),
            Map.entry("parallelprocessing", "executorService"),
            Map.entry("eagercheckcompletion", "completionPredicate, which always sees the arriving message"),
            Map.entry("forcecompletiononstop", "no option, as a stop always ends the open sets"),
            Map.entry("completeallonstop", "no option, as a stop always ends the open sets"),
            Map.entry("optimisticlocking", "no option, as each key has its own lock"));

    private OptionNames() {}

    /** The known name that this is, ignoring case and dashes as Camel does. */
    public static String resolve(String given, List<String> known) {
        String plain = plain(given);
        return known.stream()
                .filter(plain::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("There is no option " + given + ". " + advice(plain, known)));
    }

    static String plain(String name) {
        return name.replace("-", "").toLowerCase(Locale.ROOT);
    }

    private static String advice(String plain, List<String> known) {
        String ours = FROM_AGGREGATE.get(plain);
        if (ours != null) {
            return "That name is from aggregate(); here, use " + ours + ".";
        }
        List<String> alike = known.stream()
                .filter(name -> name.regionMatches(true, 0, plain, 0, 3))
                .toList();
        return (alike.isEmpty() ? "The options are: " : "Those with a similar name are: ")
                + (alike.isEmpty() ? known : alike).stream().sorted().collect(Collectors.joining(", ")) + ".";
    }
}
