package io.github.camelcollect.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.zaxxer.hikari.HikariDataSource;
import io.github.camelcollect.Routes;
import io.github.camelcollect.storage.Db;
import io.github.camelcollect.storage.Sql;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An application's object comes back whole or not at all. A later version of a class is played by another class. */
@SuppressWarnings("UnusedVariable")
class FieldLossTest {
    record Line(String item, int quantity) {}

    record Order(List<Line> lines) {}

    record RenamedLine(String item, int count) {}

    record OrderWithRenamedLines(List<RenamedLine> lines) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    record LenientLine(String name, int quantity) {}

    record AliasedLine(String item, @JsonAlias("quantity") int count) {}

    record Price(BigDecimal amount) {}

    record WholePrice(long amount) {}

    record ShortPrice(short amount) {}

    record LongerLine(String item, long quantity, String note) {}

    public static final class ReadOnlyLine {
        public String item;

        @JsonProperty(access = JsonProperty.Access.READ_ONLY)
        public int quantity;
    }

    @JsonIgnoreProperties("listed")
    public static final class Cached {
        private static final AtomicInteger CALLS = new AtomicInteger();

        public String name = "n";
        public String listed;
        public Set<Line> lines = new HashSet<>();

        @JsonIgnore
        public String ignored;

        transient String cache;

        public boolean isFresh() {
            return CALLS.incrementAndGet() % 2 == 1;
        }
    }

    public static final class Hidden {
        private int balance;
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
    public sealed interface Payment permits Card {}

    public record Card(String last) implements Payment {}

    public record Invoice(Optional<String> note, Payment payment, Address address) {}

    @JsonDeserialize(builder = Address.Builder.class)
    @tools.jackson.databind.annotation.JsonDeserialize(builder = Address.Builder.class)
    public static final class Address {
        private final String city;

        private Address(String city) {
            this.city = city;
        }

        public String getCity() {
            return city;
        }

        public static final class Builder {
            private String city;

            public Builder withCity(String name) {
                city = name;
                return this;
            }

            public Address build() {
                return new Address(city);
            }
        }
    }

    static Stream<Object> applicationsMappers() {
        return Stream.of(
                new ObjectMapper().registerModule(new Jdk8Module()), new tools.jackson.databind.json.JsonMapper());
    }

    static Stream<Object> mappers() {
        return Stream.concat(Stream.of((Object) null), applicationsMappers());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("mappers")
    void aFieldThatTheClassNoLongerTakesIsNamed(Object mapper) {
        Line line = new Line("tea", 2);
        assertThatThrownBy(() -> restore(mapper, new Order(List.of(line)), OrderWithRenamedLines.class))
                .hasMessageContaining("field 'lines.quantity'");
        assertThatThrownBy(() -> restore(mapper, line, LenientLine.class)).hasMessageContaining("field 'item'");
        assertThatThrownBy(() -> restore(mapper, line, ReadOnlyLine.class)).hasMessageContaining("field 'quantity'");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("mappers")
    void anAliasAWiderTypeAndANewFieldLoseNothing(Object mapper) {
        assertThat(restore(mapper, new Line("tea", 2), AliasedLine.class)).isEqualTo(new AliasedLine("tea", 2));
        assertThat(restore(mapper, new Line("tea", 2), LongerLine.class)).isEqualTo(new LongerLine("tea", 2, null));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("mappers")
    void aNarrowerTypeMustHoldTheNumber(Object mapper) {
        assertThat(restore(mapper, new Price(new BigDecimal("20.00")), WholePrice.class))
                .isEqualTo(new WholePrice(20));
        assertThatThrownBy(() -> restore(mapper, new Price(new BigDecimal("19.99")), WholePrice.class))
                .hasMessageContaining("no longer takes its field 'amount'");
        assertThatThrownBy(() -> restore(mapper, new WholePrice(100_000), ShortPrice.class))
                .hasMessageContaining("no longer takes its field 'amount'");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("mappers")
    void aReadOnlyPropertyIsRefusedAtTheSend(Object mapper) {
        ReadOnlyLine line = new ReadOnlyLine();
        line.quantity = 2;
        assertThatThrownBy(() -> types(mapper).write(ReadOnlyLine.class, line))
                .hasMessageContaining("field 'quantity'");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("mappers")
    void whatIsComputedIgnoredOrUnorderedIsNoLoss(Object mapper) {
        Cached cached = new Cached();
        cached.listed = cached.ignored = cached.cache = "x";
        cached.lines = new LinkedHashSet<>(
                IntStream.range(0, 40).mapToObj(n -> new Line("tea", n)).toList());
        assertThat(restore(mapper, cached, Cached.class).lines).isEqualTo(cached.lines);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("applicationsMappers")
    void theApplicationsMapperStoresBuildersOptionalsAndSealedTypes(Object mapper) throws Exception {
        Invoice invoice = new Invoice(Optional.of("n"), new Card("42"), new Address("Oslo"));
        try (HikariDataSource pool = Sql.pool(Db.H2.create());
                Routes node = new Routes()) {
            node.context.getRegistry().bind("db", pool);
            node.context.getRegistry().bind("json", mapper);
            node.start(
                    routes -> routes.from("collect:x?mode=count&count=1&dataSource=#db&objectMapper=#json&storedTypes="
                                    + getClass().getPackageName())
                            .process(node.out));
            node.send("collect:x", invoice);

            assertThat(node.out.nextBody()).usingRecursiveComparison().isEqualTo(List.of(invoice));
        }
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("applicationsMappers")
    void aFieldThatTheApplicationsMapperDoesNotSeeIsRefused(Object mapper) {
        record Account(String name, Hidden hidden) {}
        Hidden hidden = new Hidden();
        hidden.balance = 5;
        assertThatThrownBy(() -> types(mapper).write(Account.class, new Account("a", hidden)))
                .hasMessageContaining("field 'hidden");
    }

    @Test
    void aValueIsReadByTheKindOfMapperThatWroteIt() {
        Output builtIn = new Output();
        Output applications = new Output();
        new ValueCodec(types(null)).write(builtIn, new Line("tea", 1));
        new ValueCodec(types(new ObjectMapper())).write(applications, new Line("tea", 1));

        assertThat(new ValueCodec(types(new ObjectMapper())).read(new Input(builtIn.toBytes())))
                .isEqualTo(new Line("tea", 1));
        assertThatThrownBy(() -> new ValueCodec(types(null)).read(new Input(applications.toBytes())))
                .hasMessageContaining("objectMapper");
    }

    private static <T> T restore(Object mapper, Object stored, Class<T> later) {
        StoredTypes types = types(mapper);
        return later.cast(types.read(later.getName(), types.write(stored.getClass(), stored), mapper != null));
    }

    private static StoredTypes types(Object mapper) {
        return new StoredTypes(
                List.of(FieldLossTest.class.getPackageName()), FieldLossTest.class.getClassLoader(), mapper);
    }
}
