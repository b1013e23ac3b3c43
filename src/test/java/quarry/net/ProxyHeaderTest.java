package quarry.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ProxyHeaderTest {
    @Test
    void aHeaderThatIsRefusedAfterOneGoodFieldKeepsNoBuffer() {
        String addresses = "0d0a0d0a000d0a515549540a21110014c6336407c00002020fa01628";
        ByteBuf read = Unpooled.wrappedBuffer(HexFormat.of().parseHex(addresses + "04000100" + "0400ff00"));
        EmbeddedChannel channel = new EmbeddedChannel(new ProxyHeader());

        assertThatThrownBy(() -> channel.writeInbound(read)).isInstanceOf(DecoderException.class);
        channel.finishAndReleaseAll();

        assertThat(read.refCnt()).isZero();
    }
}
