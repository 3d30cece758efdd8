package io.github.camelcollect.internal.codec;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.datatype.XMLGregorianCalendar;
import org.jspecify.annotations.Nullable;

/** A JDK type whose values are stored as text, under the type's name. */
record TextType<T>(Class<T> type, Function<T, String> print, Function<String, T> parse) {
    @SuppressWarnings("JavaUtilDate")
    private static final Map<String, TextType<?>> BY_NAME = Stream.<TextType<?>>of(
                    of(Byte.class, Byte::valueOf),
                    of(Short.class, Short::valueOf),
                    of(Float.class, Float::valueOf),
                    of(Character.class, text -> text.charAt(0)),
                    of(BigDecimal.class, BigDecimal::new),
                    of(BigInteger.class, BigInteger::new),
                    of(StringBuilder.class, StringBuilder::new),
                    of(UUID.class, UUID::fromString),
                    of(URI.class, URI::create),
                    of(File.class, File::new),
                    of(Currency.class, Currency::getInstance),
                    of(Instant.class, Instant::parse),
                    of(Duration.class, Duration::parse),
                    of(Period.class, Period::parse),
                    of(LocalDate.class, LocalDate::parse),
                    of(LocalTime.class, LocalTime::parse),
                    of(LocalDateTime.class, LocalDateTime::parse),
                    of(OffsetTime.class, OffsetTime::parse),
                    of(OffsetDateTime.class, OffsetDateTime::parse),
                    of(ZonedDateTime.class, ZonedDateTime::parse),
                    of(ZoneOffset.class, ZoneOffset::of),
                    of(ZoneId.class, ZoneId::of),
                    new TextType<>(
                            XMLGregorianCalendar.class,
                            XMLGregorianCalendar::toXMLFormat,
                            text -> DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar(text)),
                    of(Year.class, text -> Year.of(Integer.parseInt(text))),
                    of(YearMonth.class, YearMonth::parse),
                    of(MonthDay.class, MonthDay::parse),
                    of(Month.class, Month::valueOf),
                    of(DayOfWeek.class, DayOfWeek::valueOf),
                    new TextType<>(Locale.class, Locale::toLanguageTag, Locale::forLanguageTag),
                    new TextType<>(
                            Timestamp.class,
                            time -> time.toInstant().toString(),
                            text -> Timestamp.from(Instant.parse(text))),
                    ofMillis(java.util.Date.class, java.util.Date::new),
                    ofMillis(java.sql.Date.class, java.sql.Date::new),
                    ofMillis(java.sql.Time.class, java.sql.Time::new))
            .collect(Collectors.toMap(text -> text.type().getName(), text -> text));

    static @Nullable TextType<?> named(String className) {
        return BY_NAME.get(className);
    }

    /** The type that a value goes by. Those of zones and XML dates are private to the JDK. */
    static Class<?> typeOf(Object value) {
        if (value instanceof ZoneId && !(value instanceof ZoneOffset)) {
            return ZoneId.class;
        } else if (value instanceof XMLGregorianCalendar) {
            return XMLGregorianCalendar.class;
        }
        return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    }

    /** Has Jackson write fields of the types that it would round or shift in the same way. */
    static Module jacksonModule() {
        SimpleModule module = new SimpleModule();
        Stream.of(Timestamp.class, XMLGregorianCalendar.class)
                .forEach(type -> Objects.requireNonNull(named(type.getName())).addTo(module));
        return module;
    }

    private void addTo(SimpleModule module) {
        module.addSerializer(type, new ToStringSerializerBase(type) {
            @Override
            public String valueToString(Object value) {
                return textOf(value);
            }
        });
        module.addDeserializer(type, new FromStringDeserializer<T>(type) {
            @Override
            protected T _deserialize(String text, DeserializationContext context) {
                return parse.apply(text);
            }
        });
    }

    String textOf(Object value) {
        return print.apply(type.cast(value));
    }

    private static <T> TextType<T> of(Class<T> type, Function<String, T> parse) {
        return new TextType<>(type, Object::toString, parse);
    }

    @SuppressWarnings("JavaUtilDate")
    private static <T extends java.util.Date> TextType<T> ofMillis(Class<T> type, Function<Long, T> make) {
        return new TextType<>(type, date -> Long.toString(date.getTime()), text -> make.apply(Long.valueOf(text)));
    }
}
