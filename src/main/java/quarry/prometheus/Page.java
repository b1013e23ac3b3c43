package quarry.prometheus;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import quarry.meter.Histogram;

/** The series of one scrape. They may be added in any order, and those of one name end up together. */
final class Page {
    private final Map<String, MetricFamilySamples> families;
    private final List<String> labels;
    private final List<String> values;

    Page() {
        this(new LinkedHashMap<>(), List.of(), List.of());
    }

    private Page(Map<String, MetricFamilySamples> families, List<String> labels, List<String> values) {
        this.families = families;
        this.labels = labels;
        this.values = values;
    }

    /** The same page, where every series gets one more label. */
    Page with(String label, Object value) {
        return new Page(families, append(labels, label), append(values, value.toString()));
    }

    private static List<String> append(List<String> list, String last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    void gauge(String name, String help, Number value) {
        add(family(name, Collector.Type.GAUGE, help), name, value);
    }

    void flag(String name, String help, boolean isSet) {
        gauge(name, help, isSet ? 1 : 0);
    }

    /** The name ends in {@code _total}. */
    void counter(String name, String help, Number value) {
        add(family(name, Collector.Type.COUNTER, help), name, value);
    }

    void histogram(String name, String help, Histogram histogram) {
        MetricFamilySamples family = family(name, Collector.Type.HISTOGRAM, help);
        long count = 0;
        for (int bucket = 0; bucket < histogram.bucketCount(); bucket++) {
            count += histogram.countIn(bucket);
            with("le", textOf(histogram.boundOf(bucket))).add(family, name + "_bucket", count);
        }
        add(family, name + "_count", count);
        add(family, name + "_sum", histogram.sum());
    }

    private static String textOf(double bound) {
        return Double.isInfinite(bound)
                ? "+Inf"
                : BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }

    private MetricFamilySamples family(String name, Collector.Type type, String help) {
        return families.computeIfAbsent(name, unused -> new MetricFamilySamples(name, type, help, new ArrayList<>()));
    }

    private void add(MetricFamilySamples family, String name, Number value) {
        family.samples.add(new Sample(name, labels, values, value.doubleValue()));
    }

    List<MetricFamilySamples> families() {
        return List.copyOf(families.values());
    }
}
