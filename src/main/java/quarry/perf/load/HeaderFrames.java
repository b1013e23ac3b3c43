package quarry.perf.load;

import quarry.message.ByteReader;
import quarry.message.Property;
import quarry.perf.client.RunFailure;

/** Finds a property in a delivery's header frame. */
final class HeaderFrames {
    private HeaderFrames() {}

    /** Moves from the property flags to the value of the wanted property. */
    static ByteReader seek(ByteReader properties, Property wanted) {
        int flags = properties.readShort();
        if ((flags & wanted.flag()) == 0) {
            throw RunFailure.of("damaged delivery: a message has lost its property %s", wanted);
        }
        for (Property next = Property.firstOf(flags); next != wanted; next = Property.firstOf(flags)) {
            next.skip(properties);
            flags &= ~next.flag();
        }
        return properties;
    }
}
