package io.github.camelcollect.internal.strategy;

import io.github.camelcollect.internal.route.model.Placeholders;
import io.github.camelcollect.internal.route.model.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.camel.model.MulticastDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.ProcessorDefinitionHelper;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/**
 * What the arms of a multicast are named after. {@code AdviceWith} takes a route out of the model before it replaces any
 * step, so that is when they are noted, and an arm that a test replaces keeps its name.
 */
public final class ArmNames {

    private static final Map<MulticastDefinition, List<Source>> BEFORE_ADVICE =
            Collections.synchronizedMap(new WeakHashMap<>());

    /** The arm's own id, and the URI that it first sends to. */
    private record Source(@Nullable String id, @Nullable String uri) {}

    private ArmNames() {}

    /** The names in order, with null for an arm that is disabled. */
    static List<@Nullable String> of(MulticastDefinition multicast, Placeholders placeholders) {
        List<ProcessorDefinition<?>> arms = multicast.getOutputs();
        List<Source> noted = BEFORE_ADVICE.get(multicast);
        List<Source> sources = noted != null && noted.size() == arms.size() ? noted : sourcesOf(multicast);
        List<@Nullable String> names = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (int i = 0; i < arms.size(); i++) {
            Source source = sources.get(i);
            String byPlace = source.uri() == null ? Integer.toString(i) : nameOf(placeholders.uri(source.uri()));
            names.add(
                    placeholders.isOn(arms.get(i).getDisabled())
                            ? null
                            : Step.uniqueName(Objects.requireNonNullElse(source.id(), byPlace), taken));
        }
        return names;
    }

    /** The name of a branch that goes to this endpoint: {@code patient} for {@code direct:patient}. */
    static String nameOf(String uri) {
        String path = URISupport.stripQuery(uri).substring(uri.indexOf(':') + 1);
        // What comes before an @ may be a password.
        return path.contains("@") ? path.substring(path.lastIndexOf('@') + 1) : path.replaceFirst("^//", "");
    }

    /** The route is being taken out of the model. */
    public static void note(@Nullable RouteDefinition route) {
        if (route != null) {
            ProcessorDefinitionHelper.filterTypeInOutputs(route.getOutputs(), MulticastDefinition.class)
                    .forEach(multicast -> BEFORE_ADVICE.computeIfAbsent(multicast, ArmNames::sourcesOf));
        }
    }

    private static List<Source> sourcesOf(MulticastDefinition multicast) {
        return multicast.getOutputs().stream()
                .map(arm -> new Source(
                        arm.hasCustomIdAssigned() ? arm.getId() : null,
                        firstSend(arm).orElse(null)))
                .toList();
    }

    private static Optional<String> firstSend(ProcessorDefinition<?> step) {
        return step instanceof ToDefinition to
                ? Optional.ofNullable(to.getEndpointUri())
                : step.getOutputs().stream()
                        .flatMap(inner -> firstSend(inner).stream())
                        .findFirst();
    }
}
