package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.AuthenticationBackend;
import quarry.plugin.ExchangeType;
import quarry.plugin.PublishInterceptor;
import quarry.plugin.Router;
import quarry.routing.FanoutRouter;

/** Plugins that go wrong when a key, a body or a user's name tells them to. */
public final class FaultyPlugins {
    private FaultyPlugins() {}

    /** Writes a jar of the given plugins into the folder, and returns the folder. */
    static Path install(Path folder, Class<?>... plugins) throws IOException {
        try (var jar = new JarOutputStream(Files.newOutputStream(folder.resolve("faulty.jar")))) {
            for (Class<?> member : FaultyPlugins.class.getNestMembers()) {
                String file = member.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new JarEntry(file));
                try (var bytes = member.getResourceAsStream("/" + file)) {
                    bytes.transferTo(jar);
                }
            }
            for (Class<?> plugin : plugins) {
                jar.putNextEntry(new JarEntry("META-INF/services/" + plugin.getInterfaces()[0].getName()));
                jar.write(plugin.getName().getBytes(UTF_8));
            }
        }
        return folder;
    }

    /** A fan-out. */
    public static class Exchange implements ExchangeType {
        static final String TYPE = "x-faulty";

        @Override
        public String name() {
            return TYPE;
        }

        @Override
        public <D> Router<D> newRouter(FieldTable arguments) {
            failIf(arguments.get("throw") != null);
            Router<D> all = new FanoutRouter<>();
            return new Router<>() {
                @Override
                public Route bind(ShortString key, FieldTable bindingArguments, D destination) {
                    failIf(key.toString().equals("throw"));
                    failIf(key.toString().equals("throw late") && !(destination instanceof String));
                    return all.bind(key, bindingArguments, destination);
                }

                @Override
                public void route(ShortString key, Message message, Consumer<D> matches) {
                    all.route(key, message, matches);
                    failIf(key.toString().equals("throw"));
                }
            };
        }
    }

    public static class SecondTopic implements ExchangeType {
        @Override
        public String name() {
            return "topic";
        }

        @Override
        public <D> Router<D> newRouter(FieldTable arguments) {
            return new FanoutRouter<>();
        }
    }

    public static class Interceptor implements PublishInterceptor {
        @Override
        public Message intercept(Message message, Source source) {
            return switch (new String(message.body(), UTF_8)) {
                case "throw" -> throw new NoClassDefFoundError("a secret\nand a forged line");
                case "refuse" -> throw BrokerException.preconditionFailed("no such body, please");
                case "null" -> null;
                case "divert" -> message.withAddress(ShortString.of("amq.fanout"), ShortString.EMPTY);
                default -> message;
            };
        }
    }

    public static class Backend implements AuthenticationBackend {
        @Override
        public Verdict authenticate(String user, byte[] password, InetAddress peer) throws InterruptedException {
            failIf(user.equals("throw"));
            if (user.equals("hang")) {
                new CountDownLatch(1).await();
            }
            return switch (user) {
                case "boss" -> new ExternalUser(List.of("administrator"), List.of(new Grant("/", ".*", ".*", ".*")));
                case "narrow" -> new ExternalUser(List.of(), List.of(new Grant("/", "", "^amq\\.direct$", "")));
                default -> new StoredUser();
            };
        }
    }

    private static void failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException("a secret");
        }
    }
}
