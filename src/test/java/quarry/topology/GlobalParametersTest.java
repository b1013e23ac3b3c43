package quarry.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import quarry.message.FieldValue;
import quarry.store.Batch;

class GlobalParametersTest {
    @Test
    void anInternalParameterMakesNoEvents() {
        List<String> events = new ArrayList<>();
        Catalog.Journal journal = new Catalog.Journal() {
            @Override
            public void write(Batch batch) {}

            @Override
            public void announce(String event, Object... details) {
                events.add(event + " " + details[1]);
            }
        };
        var parameters = new GlobalParameters(new Catalog(journal, Catalog.Keeping.DURABLE));

        for (String name : List.of("quarry.session.1", "colour")) {
            parameters.put(name, FieldValue.of("red"));
            parameters.delete(name);
        }

        assertThat(events).containsExactly("parameter.set colour", "parameter.cleared colour");
    }
}
