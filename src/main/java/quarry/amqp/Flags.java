package quarry.amqp;

import quarry.message.ByteReader;

/** A method's bit fields, which share an octet. They are numbered in the order of the specification. */
record Flags(int bits) {
    static Flags read(ByteReader arguments) {
        return new Flags(arguments.readOctet());
    }

    /** Reads flags that end their method. */
    static Flags readLast(ByteReader arguments) {
        Flags flags = read(arguments);
        arguments.expectEnd();
        return flags;
    }

    boolean isSet(int index) {
        return (bits & 1 << index) != 0;
    }

    <T> T choose(int index, T ifSet, T otherwise) {
        return isSet(index) ? ifSet : otherwise;
    }
}
