package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.TopologyResource;

/** {@code mvn test -Dtest=CrdTest -Dcrds=write} brings the committed files up to date. */
class CrdTest {
    private static final Path COMMITTED = Path.of("kubernetes", "crds");
    private static final List<String> LAST_COLUMNS = List.of("Ready", "Reason", "Message", "Age");

    @Test
    void theCommittedCrdsAreThoseOfTheJavaTypes(@TempDir Path generated) throws IOException {
        List<Class<? extends HasMetadata>> kinds = new ArrayList<>(TopologyResource.KINDS);
        kinds.add(QuarryCluster.class);
        new CRDGenerator()
                .customResourceClasses(kinds)
                .withMinQuotes(true)
                .withPostProcessor(new Tidy())
                .inOutputDir(generated.toFile())
                .generate();

        for (Class<? extends HasMetadata> kind : kinds) {
            Path fresh = generated.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml");
            String name = HasMetadata.getPlural(kind) + ".yaml";
            if ("write".equals(System.getProperty("crds"))) {
                Files.copy(fresh, COMMITTED.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            }
            assertThat(COMMITTED.resolve(name))
                    .as("stale; run with -Dcrds=write")
                    .hasSameTextualContentAs(fresh);
            assertThat(COMMITTED.resolve("kustomization.yaml")).content().contains("- " + name);
        }
    }

    private static final class Tidy implements CRDPostProcessor {
        @Override
        public HasMetadata process(HasMetadata crd, String specVersion) {
            var version =
                    ((CustomResourceDefinition) crd).getSpec().getVersions().get(0);
            version.getAdditionalPrinterColumns()
                    .sort(Comparator.comparing(column -> LAST_COLUMNS.indexOf(column.getName())));
            dropRepeatedRules(version.getSchema().getOpenAPIV3Schema());
            return crd;
        }

        /** The generator finds a rule of a record's component on both its field and its accessor. */
        private static void dropRepeatedRules(JSONSchemaProps schema) {
            schema.setXKubernetesValidations(
                    schema.getXKubernetesValidations().stream().distinct().toList());
            schema.getProperties().values().forEach(Tidy::dropRepeatedRules);
        }
    }
}
