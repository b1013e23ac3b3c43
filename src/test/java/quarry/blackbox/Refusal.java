package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.ShutdownSignalException;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What a broker said as it closed a channel or a connection. The cause is a class and a method id, as in "50.10". */
record Refusal(Scope scope, int code, String text, String cause) {
    enum Scope {
        CHANNEL,
        CONNECTION
    }

    static Refusal ofChannel(int code, String text, String cause) {
        return new Refusal(Scope.CHANNEL, code, text, cause);
    }

    static Refusal ofConnection(int code, String text, String cause) {
        return new Refusal(Scope.CONNECTION, code, text, cause);
    }

    static Optional<Refusal> in(Method method) {
        if (method instanceof AMQP.Channel.Close close) {
            return Optional.of(ofChannel(
                    close.getReplyCode(), close.getReplyText(), close.getClassId() + "." + close.getMethodId()));
        }
        if (method instanceof AMQP.Connection.Close close) {
            return Optional.of(ofConnection(
                    close.getReplyCode(), close.getReplyText(), close.getClassId() + "." + close.getMethodId()));
        }
        return Optional.empty();
    }

    /** Finds the refusal behind an exception of the Java client. */
    static Refusal behind(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ShutdownSignalException signal && signal.getReason() != null) {
                return in(signal.getReason()).orElseThrow();
            }
        }
        throw new AssertionError("expected the broker to refuse", failure);
    }

    /** Returns whether the call succeeded. The only failure that it may meet is a 404. */
    static boolean unlessNotFound(ThrowingCallable call) {
        Throwable failure = catchThrowable(call);
        if (failure != null) {
            assertThat(behind(failure))
                    .extracting(Refusal::scope, Refusal::code)
                    .as("%s", failure.getCause())
                    .containsExactly(Scope.CHANNEL, AMQP.NOT_FOUND);
        }
        return failure == null;
    }
}
