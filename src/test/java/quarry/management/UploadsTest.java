package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.UnpooledByteBufAllocator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UploadsTest {
    private static final int PART_BYTES = 4 << 20;

    @ParameterizedTest
    @ValueSource(strings = {"name=\"file\"", "name=\"file\"; filename=\"a.json\""})
    void aFormThatIsCutShortLeavesNoBufferBehind(String disposition) {
        byte[] form = ("--b\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + "x".repeat(PART_BYTES))
                .getBytes(UTF_8);
        long before = UnpooledByteBufAllocator.DEFAULT.metric().usedDirectMemory();

        assertThatThrownBy(() -> Uploads.read("multipart/form-data; boundary=b", form))
                .hasMessage("the form is cut short");
        assertThat(UnpooledByteBufAllocator.DEFAULT.metric().usedDirectMemory() - before)
                .isLessThan(PART_BYTES / 2);
    }
}
