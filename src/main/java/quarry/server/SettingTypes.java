package quarry.server;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.spi.Converter;
import quarry.broker.member.QueuePlacement;

/** Reads the values of {@link Settings}. A refusal's message continues a sentence that starts with the setting's name. */
public final class SettingTypes {
    private SettingTypes() {}

    /** Zero asks for any free port. */
    public static final class Port implements Converter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, 65_535);
        }
    }

    /** A port that need not be opened. */
    public static final class PortOrOff implements Converter<Integer> {
        static final int OFF = -1;

        @Override
        public Integer convert(String text) {
            try {
                return text.strip().equalsIgnoreCase("off") ? OFF : new Port().convert(text);
            } catch (IllegalArgumentException e) {
                throw refusal("off or a number from 0 to 65535", text);
            }
        }
    }

    public static final class Seconds implements Converter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, 999_999_999);
        }
    }

    public static final class ThreadCount implements Converter<Integer> {
        /** Above any machine's cores; a slip of the finger past it would run out of file descriptors. */
        private static final int MAX_THREADS = 1024;

        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1, MAX_THREADS);
        }
    }

    public static final class QueueCount implements Converter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, 1_000_000);
        }
    }

    /** Spelled exactly, because it becomes part of a property's name. */
    public static final class LogFormat implements Converter<String> {
        @Override
        public String convert(String text) {
            if (!text.equals("text") && !text.equals("json")) {
                throw refusal("text or json", text);
            }
            return text;
        }
    }

    /** Bytes, or a number of KiB, MiB or GiB, spelled as the JVM, Docker or Kubernetes would. */
    public static final class ByteSize implements Converter<Long> {
        private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,17}) ?(?:([KMG])I?)?B?");

        @Override
        public Long convert(String text) {
            Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
            if (size.matches()) {
                long count = Long.parseLong(size.group(1));
                int shift = size.group(2) == null ? 0 : 10 * (1 + "KMG".indexOf(size.group(2)));
                if (count <= Long.MAX_VALUE >> shift) {
                    return count << shift;
                }
            }
            throw refusal("a size above zero, such as 512K, 64M or 2G", text);
        }
    }

    public static final class Placement implements Converter<QueuePlacement> {
        @Override
        public QueuePlacement convert(String text) {
            return oneOf(QueuePlacement.values(), text);
        }
    }

    /** A constant of an enum, by its name in either case. */
    static <E extends Enum<E>> E oneOf(E[] choices, String text) {
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text.strip())) {
                return choice;
            }
        }
        String names = Stream.of(choices).map(Enum::name).collect(Collectors.joining(", "));
        throw refusal("one of " + names.toLowerCase(Locale.ROOT), text);
    }

    private static int wholeNumber(String text, int min, int max) {
        if (text.strip().matches("\\d{1,9}")) {
            int number = Integer.parseInt(text.strip());
            if (number >= min && number <= max) {
                return number;
            }
        }
        throw refusal("a number from " + min + " to " + max, text);
    }

    private static IllegalArgumentException refusal(String expected, String text) {
        return new IllegalArgumentException("must be " + expected + ", not '" + text + "'");
    }
}
