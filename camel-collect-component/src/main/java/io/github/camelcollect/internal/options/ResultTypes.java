package io.github.camelcollect.internal.options;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.camelcollect.internal.combine.KeyMatchShape;
import io.github.camelcollect.internal.combine.Shape;
import io.github.camelcollect.internal.combine.TimestampedShape;
import io.github.camelcollect.internal.combine.TypedShape;
import io.github.camelcollect.internal.data.TypedValues;
import io.github.camelcollect.internal.options.Shapes.Kind;
import java.util.EnumSet;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/** Reads {@code resultType} and {@code itemType}. A shape that has no use for one leaves it unread, and so refused. */
final class ResultTypes {

    private static final Set<Kind> OF_LISTS = EnumSet.of(Kind.ARRAY, Kind.CONCAT, Kind.ZIP, Kind.KEY_MATCH);
    private static final Set<Kind> OF_VALUES = EnumSet.of(Kind.ARRAY, Kind.OBJECT, Kind.GROUPS, Kind.FIRST);

    private ResultTypes() {}

    /** The shape with its result converted, or the shape itself if neither option is set. */
    static Shape read(Options options, Kind kind, Shape shape) {
        Class<?> result =
                kind == Kind.STRING || kind == Kind.BYTES || kind == Kind.BEAN ? null : named(options, "resultType");
        Class<?> item = OF_LISTS.contains(kind) || OF_VALUES.contains(kind) ? named(options, "itemType") : null;
        if (result == null && item == null) {
            return shape;
        }
        boolean severalMatches =
                shape instanceof KeyMatchShape keyMatch && !keyMatch.matches().isEmpty();
        if (item != null && severalMatches) {
            throw options.invalid("itemType", "Each match has rows of its own. Use resultType, with a list for each.");
        }
        if (result != null) {
            checkResult(options, kind, result, OF_LISTS.contains(kind) && !severalMatches, item != null);
        }
        int itemDepth = kind == Kind.FIRST ? 0 : kind == Kind.GROUPS ? 2 : 1;
        return new TypedShape(
                shape,
                result == null ? null : TypedValues.typeOf(result, item),
                item == null ? null : TypedValues.typeOf(item, null),
                itemDepth,
                OF_VALUES.contains(kind) && !(shape instanceof TimestampedShape),
                options.converter());
    }

    /** A class that is given as itself, or by its name with any number of {@code []} after it. */
    static @Nullable Class<?> named(Options options, String name) {
        Object value = options.value(name);
        if (value == null) {
            return null;
        }
        Class<?> type = value instanceof Class<?> given
                ? given
                : resolve(options.context(), value.toString().strip());
        if (type == null) {
            throw options.invalid(
                    name,
                    "There is no such class. Give its full name, as in com.acme.Order, or com.acme.Orders$Line for a nested one.");
        }
        String why = TypedValues.whyNotOfObjects(type);
        options.refuseIf(
                why != null, name, "Use a record, or a class with a constructor that Jackson can call. " + why);
        return type;
    }

    private static @Nullable Class<?> resolve(CamelContext context, String name) {
        if (!name.endsWith("[]")) {
            return context.getClassResolver().resolveClass(name);
        }
        Class<?> item = resolve(context, name.substring(0, name.length() - 2));
        return item == null ? null : item.arrayType();
    }

    private static void checkResult(Options options, Kind kind, Class<?> result, boolean isList, boolean hasItemType) {
        JavaType type = TypedValues.typeOf(result, null);
        if (hasItemType && !(type.isCollectionLikeType() && isList)) {
            throw options.invalid(
                    "resultType",
                    "Beside itemType it can only be a collection for a list of items, such as java.util.Set. Remove one of the two.");
        }
        if (kind == Kind.FIRST
                || kind == Kind.REDUCE
                || result == String.class
                || result == Object.class
                || JsonNode.class.isAssignableFrom(result)) {
            return;
        }
        if (isList != (type.isCollectionLikeType() || type.isArrayType())) {
            throw options.invalid(
                    "resultType",
                    "The result of combine=" + kind.label()
                            + (isList
                                    ? " is a list. Name a collection or an array, or use itemType for its items."
                                    : " is an object. Name a record, a bean or a map."));
        }
    }
}
