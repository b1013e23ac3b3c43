package quarry.queue;

/** A token bucket for a queue's deliveries. */
final class RateLimit {
    /** The bucket holds this much time's worth, enough to make up for a late timer and too little for a burst. */
    private static final double BUCKET_MILLIS = 20;

    private final QueueContext context;
    private double tokens = 1;
    private long filledAtMillis;

    RateLimit(QueueContext context) {
        this.context = context;
    }

    boolean allows() {
        if (context.settings.deliveriesPerSecond() == QueueSettings.UNLIMITED) {
            return true;
        }
        long elapsedMillis = Math.max(0, context.nowMillis - filledAtMillis);
        tokens = Math.min(tokens + elapsedMillis * tokensPerMilli(), 1 + BUCKET_MILLIS * tokensPerMilli());
        filledAtMillis = context.nowMillis;
        return tokens >= 1;
    }

    void spend() {
        tokens = Math.max(0, tokens - 1);
    }

    /** When {@link #allows}, having just said no, will say yes. */
    long nextTokenMillis() {
        return filledAtMillis + (long) Math.ceil((1 - tokens) / tokensPerMilli());
    }

    private double tokensPerMilli() {
        return context.settings.deliveriesPerSecond() / 1000.0;
    }
}
