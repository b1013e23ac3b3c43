package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Counts in transactions, across crashes. Each takes the number n from one queue, files it in two others, and puts
 * n + 1 in a fourth. So one that is applied in part loses or doubles the number, or leaves a gap in a file.
 */
final class Relay {
    private final List<String> batons;
    private final List<String> files;
    private volatile int committed;

    Relay(Client client) throws Exception {
        batons = List.of(client.queue("0"), client.queue());
        files = List.of(client.queue(), client.queue());
    }

    /** The future completes when the channel is lost. */
    CompletableFuture<Void> start(Channel channel) throws IOException {
        GetResponse baton = takeTheOnlyBaton(channel);
        channel.txSelect();
        return CompletableFuture.runAsync(
                () -> countUntilDisconnected(channel, baton), task -> new Thread(task, "relay").start());
    }

    /** Returns how many transactions took effect. */
    int verify(Client client) throws Exception {
        int count = numberOf(takeTheOnlyBaton(client.channel()));
        for (String file : files) {
            assertThat(client.depth(file)).as("numbers filed").isEqualTo(count);
            assertThat(Inbox.consume(client.channel(), file).take(count))
                    .map(text -> Integer.valueOf(text.replace(" again", "")))
                    .isEqualTo(IntStream.range(0, count).boxed().toList());
        }
        return count;
    }

    private GetResponse takeTheOnlyBaton(Channel channel) throws IOException {
        List<Long> depths = List.of(channel.messageCount(batons.get(0)), channel.messageCount(batons.get(1)));
        assertThat(depths).as("batons after %d commits", committed).containsExactlyInAnyOrder(0L, 1L);
        GetResponse baton = channel.basicGet(batons.get(depths.indexOf(1L)), false);
        assertThat(numberOf(baton))
                .as("commits that held, of which the last may have had no answer")
                .isBetween(committed, committed + 1);
        committed = numberOf(baton);
        return baton;
    }

    private void countUntilDisconnected(Channel channel, GetResponse first) {
        try {
            GetResponse baton = first;
            while (true) {
                int number = numberOf(baton);
                String next = batons.get((number + 1) % 2);
                channel.basicAck(baton.getEnvelope().getDeliveryTag(), false);
                for (String file : files) {
                    letter(number).publish(channel, "", file);
                }
                letter(number + 1).publish(channel, "", next);
                channel.txCommit();
                committed = number + 1;
                baton = channel.basicGet(next, false);
            }
        } catch (IOException | ShutdownSignalException disconnected) {
            // The broker was killed, before or after the commit took effect.
        }
    }

    private static int numberOf(GetResponse baton) {
        assertThat(baton).as("the baton").isNotNull();
        return Integer.parseInt(new String(baton.getBody(), UTF_8));
    }
}
