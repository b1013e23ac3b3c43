package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import quarry.ctl.Ctl;

/** Vhosts, users, permissions and limits through {@code quarry ctl}. */
@BlackBox
@QuarryOnly
class CtlAccessIT {
    @RegisterExtension
    final CtlVhost vhost = new CtlVhost();

    private final String user = vhost.user;
    private Ctl ctl;

    @BeforeEach
    void useTheVhost() {
        ctl = vhost.ctl;
    }

    @Test
    void eachChangeToAVhostKeepsTheRest() {
        ctl.ok("add_vhost", vhost.name, "--description", "Shop", "--tags", "a,b", "--default-queue-type", "quorum");
        ctl.ok("trace_on");
        assertThat(metadata()).contains(vhost.name + "\tShop\t[a, b]\tquorum\ttrue");

        ctl.ok("add_vhost", vhost.name);
        ctl.ok("update_vhost_metadata", vhost.name, "--description", "Store");
        assertThat(metadata()).contains(vhost.name + "\tStore\t[a, b]\tquorum\ttrue");

        ctl.ok("set_vhost_tags", vhost.name, "c");
        ctl.ok("trace_off");
        assertThat(metadata()).contains(vhost.name + "\tStore\t[c]\tquorum\tfalse");
    }

    @Test
    void missingVhostIsNamedAndNotCreated() {
        ctl.ok("add_vhost", "gone");
        ctl.ok("delete_vhost", "gone");
        Ctl inGone = ctl.withOptions("-p", "gone");

        assertThat(List.of(
                        ctl.fails(65, "delete_vhost", "gone"),
                        ctl.fails(65, "update_vhost_metadata", "gone", "--tags", "a"),
                        inGone.fails(65, "trace_on"),
                        inGone.fails(65, "list_queues"),
                        inGone.fails(65, "list_parameters"),
                        inGone.fails(65, "list_vhost_limits"),
                        inGone.fails(65, "clear_vhost_limits"),
                        inGone.fails(65, "clear_permissions", user)))
                .containsOnly("quarry ctl: there is no vhost 'gone'");
        assertThat(ctl.ok("list_vhosts")).contains("/").doesNotContain("gone");
    }

    @Test
    void addingAUserTwiceKeepsThePassword() {
        assertThat(ctl.fails(70, "add_user", user, "other")).contains("already exists");

        assertThat(ctl.ok("authenticate_user", user, vhost.password)).containsExactly("Success");
        ctl.fails(65, "authenticate_user", user, "other");
    }

    @Test
    void tagsAndPasswordChangeWithoutEachOther() throws Exception {
        ctl.ok("set_user_tags", user, "monitoring", "custom");
        vhost.client.connect();

        ctl.withInput("-new secret\r\n").ok("change_password", user);
        ctl.ok("authenticate_user", user, "--", "-new secret");
        assertThat(ctl.ok("list_users")).contains(user + "\t[monitoring, custom]");

        ctl.ok("clear_password", user);
        ctl.withInput("-new secret").fails(65, "authenticate_user", user);
        assertThat(ctl.ok("list_users")).contains(user + "\t[monitoring, custom]");

        ctl.ok("set_user_tags", user);
        assertThat(ctl.ok("list_users")).contains(user + "\t[]");
    }

    @Test
    void hashStandsForItsPassword() {
        String hash = ctl.withInput("@sécret\n").ok("hash_password").get(0);
        assertThat(ctl.ok("hash_password", "@sécret")).as("salted").doesNotContain(hash);
        ctl.ok("delete_user", user);

        ctl.ok("add_user", user, hash, "--pre-hashed-password");

        ctl.ok("authenticate_user", user, "@sécret");
        ctl.fails(65, "authenticate_user", user, hash);
    }

    @Test
    void missingUserHasItsOwnStatusAndIsNotCreated() {
        assertThat(List.of(
                        ctl.fails(67, "change_password", "nobody", "x"),
                        ctl.fails(67, "clear_password", "nobody"),
                        ctl.fails(67, "set_user_tags", "nobody", "administrator"),
                        ctl.fails(67, "set_permissions", "nobody", "", "", ""),
                        ctl.fails(67, "set_user_limits", "nobody", "{}"),
                        ctl.fails(67, "list_user_permissions", "nobody")))
                .containsOnly("quarry ctl: there is no user 'nobody'");
        assertThat(ctl.ok("list_users")).noneMatch(row -> row.startsWith("nobody"));
        ctl.ok("delete_user", "nobody");
    }

    @Test
    void wrongPasswordAndWeakTagAreNotAllowed() {
        ctl.ok("set_user_tags", user, "management");
        Ctl asUser = ctl.withOptions("--username", user, "--password", vhost.password);

        assertThat(asUser.ok("list_exchanges", "name")).contains("amq.topic");
        assertThat(asUser.fails(77, "list_users")).contains(user).doesNotContain(vhost.password);
        assertThat(asUser.fails(77, "await_startup", "--password", "hunter2")).doesNotContain("hunter2");
    }

    @Test
    void permissionsAreSetListedAndCleared() {
        ctl.ok("set_permissions", user, "^a\\.", "", ".*");
        assertThat(ctl.ok("list_permissions")).contains(user + "\t^a\\.\t\t.*");
        assertThat(ctl.ok("list_user_permissions", user)).containsExactly(vhost.name + "\t^a\\.\t\t.*");

        ctl.ok("set_permissions_globally", user, "c", "w", "r");
        ctl.fails(65, "set_permissions", user, "(", "", "");
        assertThat(ctl.ok("list_user_permissions", user)).contains(vhost.name + "\tc\tw\tr", "/\tc\tw\tr");

        ctl.ok("clear_permissions", user);
        ctl.ok("clear_permissions", user);
        assertThatThrownBy(vhost.client::connect).isInstanceOf(IOException.class);
    }

    @Test
    void topicPermissionsAreClearedForOneExchangeOrAll() {
        for (String exchange : List.of("amq.topic", "logs", "events")) {
            ctl.ok("set_topic_permissions", user, exchange, "^w", "^r");
        }

        ctl.ok("clear_topic_permissions", user, "logs");
        assertThat(ctl.ok("list_topic_permissions"))
                .containsExactlyInAnyOrder(user + "\tamq.topic\t^w\t^r", user + "\tevents\t^w\t^r");
        assertThat(ctl.ok("list_user_topic_permissions", user)).contains(vhost.name + "\tevents\t^w\t^r");

        ctl.ok("clear_topic_permissions", user);
        assertThat(ctl.ok("list_topic_permissions")).isEmpty();
    }

    @Test
    void vhostLimitsAreReplacedAsAWhole() {
        ctl.ok("set_vhost_limits", "{\"max-queues\":3}");
        ctl.ok("set_vhost_limits", "{\"max-connections\":5}");
        ctl.fails(65, "set_vhost_limits", "{\"max-connections\":1,\"max-channels\":1}");
        ctl.fails(65, "set_vhost_limits", "{\"max-connections\":1,\"max-queues\":\"many\"}");
        assertThat(ctl.ok("list_vhost_limits")).containsExactly("{\"max-connections\":5}");
        assertThat(ctl.ok("list_vhost_limits", "--global")).contains(vhost.name + "\t{\"max-connections\":5}");

        ctl.ok("clear_vhost_limits");
        assertThat(ctl.ok("list_vhost_limits")).containsExactly("{}");
    }

    @Test
    void userLimitsAreSetAndClearedOneByOne() {
        ctl.ok("set_user_limits", user, "{\"max-channels\":3}");
        ctl.ok("set_user_limits", user, "{\"max-connections\":5}");
        ctl.ok("set_user_tags", user, "management");
        ctl.ok("clear_user_limits", user, "max-connections");
        assertThat(ctl.ok("list_user_limits", "--user", user)).containsExactly("{\"max-channels\":3}");
        assertThat(ctl.ok("list_user_limits", "--global")).contains(user + "\t{\"max-channels\":3}");

        ctl.ok("clear_user_limits", user, "all");
        assertThat(ctl.ok("list_user_limits", "--user", user)).containsExactly("{}");
    }

    private List<String> metadata() {
        return ctl.ok("list_vhosts", "name", "description", "tags", "default_queue_type", "tracing");
    }
}
