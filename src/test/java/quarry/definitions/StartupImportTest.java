package quarry.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.topology.Change;
import quarry.topology.Origin;
import quarry.topology.User;

class StartupImportTest {
    private static final User GUEST = User.withPassword("guest", "guest", List.of("administrator"));

    private final Sandbox broker = new Sandbox();

    @TempDir
    Path folder;

    /** Returns whether anything was applied. */
    private boolean start() throws IOException {
        Optional<Import> prepared = StartupImport.prepare(Source.readAll(folder), GUEST, broker.schema);
        prepared.ifPresent(broker::apply);
        return prepared.isPresent();
    }

    private List<String> names(String section) {
        return broker.export().get(section).findValuesAsText("name");
    }

    @Test
    void aConfigMapsFilesAreReadOnceAndTogether() throws IOException {
        Path data = Files.createDirectory(folder.resolve("..2027_01_02_18_00_00.1"));
        Files.writeString(data.resolve("a.yml"), "queues: [{vhost: v, name: q}]");
        Files.writeString(data.resolve("b.json"), "{\"vhosts\": [{\"name\": \"v\"}]}");
        Files.writeString(data.resolve("README"), "Not definitions.");
        Files.createSymbolicLink(folder.resolve("..data"), data.getFileName());
        for (String name : List.of("a.yml", "b.json", "README")) {
            Files.createSymbolicLink(folder.resolve(name), Path.of("..data", name));
        }

        assertThat(Source.readAll(folder)).hasSize(2);
        assertThat(start()).isTrue();
        assertThat(names("queues")).containsExactly("q");
    }

    @Test
    void onlyNewContentIsApplied() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), "vhosts: [{name: v}]");
        assertThat(start()).isTrue();
        Files.move(folder.resolve("a.yaml"), folder.resolve("b.yaml"));
        assertThat(start()).isFalse();
        Files.writeString(folder.resolve("b.yaml"), "vhosts: [{name: w}]");
        assertThat(start()).isTrue();

        assertThat(names("vhosts")).containsExactly("/", "v", "w");
        assertThat(names("global_parameters")).isEmpty();
    }

    @Test
    void filesWithoutUsersGetTheDefaultUserAndMayGrantItMore() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), """
                vhosts: [{name: v}]
                permissions: [{vhost: v, user: guest, configure: .*, write: .*, read: .*}]
                """);
        start();

        assertThat(broker.export().get("permissions").findValuesAsText("vhost")).containsExactly("/", "v");
    }

    @Test
    void filesWithUsersLeaveNoDefaultUserEvenWhenTheyLoseThem() throws IOException {
        Files.writeString(folder.resolve("a.yaml"), "users: [{name: admin, password: a}]");
        start();
        Files.writeString(folder.resolve("a.yaml"), "users: []");
        start();

        assertThat(names("users")).containsExactly("admin");
    }

    @Test
    void aDeletedDefaultUserDoesNotComeBackWithTheFirstFiles() throws IOException {
        broker.schema.apply(new Change.SetUp("/", GUEST), Origin.SINGLE_NODE);
        broker.schema.apply(new Change.DeleteUser("guest"), Origin.SINGLE_NODE);
        Files.writeString(folder.resolve("a.yaml"), "vhosts: [{name: v}]");
        start();

        assertThat(names("users")).isEmpty();
    }

    @Test
    void anEmptyFolderAndAnOversizedFileAreRefused() throws IOException {
        assertThatThrownBy(this::start).hasMessageEndingWith("has no .json, .yaml or .yml file");

        try (var file = new RandomAccessFile(folder.resolve("a.json").toFile(), "rw")) {
            file.setLength(Source.MAX_BYTES + 1L);
        }
        assertThatThrownBy(this::start).hasMessageEndingWith("is larger than 64 MiB");
    }
}
