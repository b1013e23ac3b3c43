package quarry.net;

import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** Sizes one socket's reads by the last ones, as Netty's own allocator does, but up to a limit that can change. */
final class ReadSizes extends DefaultMaxMessagesRecvByteBufAllocator {
    private static final int MIN_BYTES = 2048;

    int limitBytes = ClientSocket.MAX_READ_BYTES;

    @Override
    @SuppressWarnings("deprecation") // Netty's own signature.
    public Handle newHandle() {
        return new MaxMessageHandle() {
            private int nextBytes = MIN_BYTES;

            @Override
            public int guess() {
                return Math.min(nextBytes, limitBytes);
            }

            @Override
            public void lastBytesRead(int bytes) {
                super.lastBytesRead(bytes);
                if (bytes == attemptedBytesRead()) {
                    nextBytes = Math.min(nextBytes * 8, ClientSocket.MAX_READ_BYTES);
                } else if (bytes > 0 && bytes < nextBytes / 8) {
                    nextBytes = Math.max(nextBytes / 2, MIN_BYTES);
                }
            }
        };
    }
}
