package quarry.queue;

import org.junit.jupiter.api.Test;
import quarry.Seeds;

class QueueCoreModelTest {
    @Test
    void behavesLikeAPlainListWhateverItsMemoryAndRestarts() {
        Seeds.check(300, random -> {
            History history = new OrderlyHistory(random);
            history.play();
            history.drain();
            history.erase();
        });
    }

    @Test
    void keepsItsPromisesWhenCommandsAndCrashesOvertakeTheStore() {
        Seeds.check(600, random -> {
            History history = new RacingHistory(random);
            history.play();
            history.drain();
        });
    }

    @Test
    void answersEveryPublisherAndLeavesNothingWhenErasedAtAnyMoment() {
        Seeds.check(200, random -> {
            History history = new RacingHistory(random);
            history.play();
            history.erase();
        });
    }
}
