package quarry.broker.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.quarkus.runtime.annotations.RegisterForReflection;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.broker.Alarms;
import quarry.broker.Fetched;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Survey;
import quarry.broker.report.ChannelReport;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.History;
import quarry.broker.report.NodeReport;
import quarry.broker.report.QueueReport;
import quarry.broker.report.Trace;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.queue.Browse;
import quarry.queue.BrowsePage;
import quarry.queue.Outcome;
import quarry.queue.QueueStatus;
import quarry.queue.QueueType;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.topology.BindingDefinition;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.DeleteCondition;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.Lifetime;
import quarry.topology.Limit;
import quarry.topology.Limits;
import quarry.topology.NamePattern;
import quarry.topology.Nodes;
import quarry.topology.Origin;
import quarry.topology.Permission;
import quarry.topology.Policy;
import quarry.topology.QueueDefinition;
import quarry.topology.TopicPermission;
import quarry.topology.User;
import quarry.topology.VhostDefinition;
import quarry.topology.Will;

/**
 * Writes the records that nodes exchange, and that the log of definitions holds, as CBOR. Fields go by name, so a node
 * can read what a newer one adds. Messages and their settlements, which are many, go as {@link LinkFrames} instead.
 */
@RegisterForReflection(
        targets = {
            Change.class,
            Question.class,
            ChangeLog.Entry.class,
            ChangeLog.Item.class,
            Peers.Inquiry.class,
            Peers.News.class,
            Presence.class,
            Survey.class,
            QueueService.Hello.class,
            QueueHandle.Subscribing.class,
            Fetched.class,
            Codec.Tagged.class,
            Alarms.Resource.class,
            Origin.class,
            Will.class,
            VhostDefinition.class,
            User.class,
            Permission.class,
            TopicPermission.class,
            Limit.class,
            Limits.Setting.class,
            Policy.class,
            ExchangeDefinition.class,
            QueueDefinition.class,
            BindingDefinition.class,
            Durability.class,
            Lifetime.class,
            DeleteCondition.class,
            Catalog.Tombstone.class,
            Nodes.Standing.class,
            QueueType.class,
            QueueStatus.class,
            Subscriber.Options.class,
            Subscriber.Access.class,
            Subscriber.Acknowledgement.class,
            TransactionPart.class,
            Settlement.class,
            Outcome.class,
            Browse.class,
            BrowsePage.class,
            History.class,
            Trace.class,
            NodeReport.class,
            QueueReport.class,
            ConnectionReport.class,
            ChannelReport.class,
            ConsumerReport.class,
            ClientInfo.class
        })
final class Codec {
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
    interface Tagged {}

    private static final ObjectMapper MAPPER = CBORMapper.builder()
            .annotationIntrospector(new RequiredFields())
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .addMixIn(Change.class, Tagged.class)
            .addMixIn(Question.class, Tagged.class)
            .registerSubtypes(Change.class.getPermittedSubclasses())
            .registerSubtypes(Question.class.getPermittedSubclasses())
            .addModule(inOwnEncoding(Message.class, Message::writeTo, Message::readFrom))
            .addModule(inOwnEncoding(FieldTable.class, (table, out) -> out.writeTable(table), ByteReader::readTable))
            .addModule(inOwnEncoding(
                    ShortString.class, (text, out) -> out.writeShortString(text), ByteReader::readShortString))
            .addModule(inOwnEncoding(
                    FieldValue.class,
                    (value, out) -> out.writeTable(FieldTable.EMPTY.with("", value)),
                    in -> in.readTable().entries().get(0).value()))
            .addModule(inOwnEncoding(
                    NamePattern.class,
                    (pattern, out) -> out.writeLongString(pattern.toString().getBytes(UTF_8)),
                    in -> new NamePattern(new String(in.readLongString(), UTF_8))))
            .addModule(inOwnEncoding(
                    LongList.class,
                    (numbers, out) -> numbers.forEach((long one) -> out.writeLong(one)),
                    Codec::readLongs))
            .build();

    private Codec() {}

    static byte[] encode(@Nullable Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T decode(byte[] bytes, Class<T> type) {
        T value = decode(bytes, MAPPER.constructType(type));
        if (value == null) {
            throw new UncheckedIOException(new IOException("null is no " + type.getSimpleName()));
        }
        return value;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The type is that of a question's answer.
    static <T> T decode(byte[] bytes, JavaType type) {
        try {
            return MAPPER.readValue(bytes, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JavaType answerTypeOf(Question<?> question) {
        return MAPPER.constructType(question.getClass()).findTypeParameters(Question.class)[0];
    }

    private static LongList readLongs(ByteReader in) {
        LongList numbers = new LongArrayList();
        while (in.remaining() > 0) {
            numbers.add(in.readLong());
        }
        return numbers;
    }

    private static <T> SimpleModule inOwnEncoding(
            Class<T> type, BiConsumer<T, ByteWriter> writer, Function<ByteReader, T> reader) {
        return new SimpleModule(type.getName())
                .addSerializer(type, new JsonSerializer<T>() {
                    @Override
                    public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                        ByteWriter bytes = new ByteWriter();
                        writer.accept(value, bytes);
                        out.writeBinary(bytes.array(), 0, bytes.size());
                    }
                })
                .addDeserializer(type, new JsonDeserializer<T>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                        return reader.apply(new ByteReader(in.getBinaryValue()));
                    }
                });
    }
}
