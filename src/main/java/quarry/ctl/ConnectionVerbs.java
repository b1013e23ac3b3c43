package quarry.ctl;

import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Where rabbitmqctl prints and takes an Erlang process id, these verbs use the name. */
final class ConnectionVerbs {
    private ConnectionVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("list_connections [COLUMN...]", "Lists the connections to all virtual hosts.")
                        .says("Listing connections")
                        .lists(
                                "connections",
                                Columns.of("user peer_host peer_port state")
                                        .optional("""
                                                auth_mechanism channel_max channels client_properties connected_at
                                                container_id frame_max host name node peer_cert_issuer peer_cert_subject
                                                peer_cert_validity port protocol recv_cnt recv_oct send_cnt send_oct
                                                send_pend ssl ssl_cipher ssl_hash ssl_key_exchange ssl_protocol timeout
                                                user_provided_name vhost""")
                                        .from("pid", "name")),
                verb("list_channels [COLUMN...]", "Lists the channels of all connections.")
                        .says("Listing channels")
                        .lists(
                                "channels",
                                Columns.of("pid user consumer_count messages_unacknowledged")
                                        .optional("""
                                                acks_uncommitted confirm global_prefetch_count messages_uncommitted
                                                messages_unconfirmed name number prefetch_count transactional vhost""")
                                        .from("pid", "name")
                                        .from("connection", "connection_details/name")),
                verb("list_consumers [COLUMN...]", "Lists a virtual host's consumers.")
                        .says("Listing consumers in vhost {vhost}")
                        .lists(
                                "consumers/{vhost}",
                                Columns.of("queue_name channel_pid consumer_tag ack_required prefetch_count active"
                                                + " arguments")
                                        .optional("activity_status")
                                        .from("queue_name", "queue/name")
                                        .from("channel_pid", "channel_details/name")),
                verb("close_connection CONNECTION EXPLANATION", "Closes a connection, and tells its client why.")
                        .note("CONNECTION is the name or the pid that list_connections prints.")
                        .says("Closing connection {connection}, reason: {explanation}")
                        .runs(call -> report(call, close(call, call.arguments.get("CONNECTION")) ? 1 : 0)),
                verb("close_all_connections EXPLANATION", "Closes the connections to a virtual host.")
                        .option("--global", "Close the node's connections to all virtual hosts instead.")
                        .option("--limit COUNT", "Close no more than so many.")
                        .option("--per-connection-delay MILLIS", "Wait so long between two connections.")
                        .says("Closing connections, reason: {explanation}")
                        .runs(call -> closeAll(
                                call,
                                call.arguments.has("--global")
                                        ? connections(call, "connections")
                                                .filter(connection -> connection
                                                        .path("node")
                                                        .asText()
                                                        .equals(call.node()))
                                        : connections(call, "vhosts/{vhost}/connections"))),
                verb("close_all_user_connections USER EXPLANATION", "Closes a user's connections.")
                        .says("Closing connections of user {user}, reason: {explanation}")
                        .runs(call -> closeAll(call, connections(call, "connections/username/{user}"))));
    }

    private static Stream<JsonNode> connections(Call call, String route) {
        return Json.elements(call.api().get(call.route(route)));
    }

    private static void closeAll(Call call, Stream<JsonNode> connections) {
        long limit =
                call.arguments.number("--limit", 0).filter(count -> count > 0).orElse(Long.MAX_VALUE);
        Duration delay = Duration.ofMillis(
                call.arguments.number("--per-connection-delay", 0).orElse(0L));
        int closed = 0;
        for (JsonNode connection : connections.limit(limit).toList()) {
            if (closed > 0) {
                Call.pause(delay);
            }
            if (close(call, connection.path("name").asText())) {
                closed++;
            }
        }
        report(call, closed);
    }

    /** Returns false if the connection was gone already. */
    private static boolean close(Call call, String name) {
        Route route = call.route("connections").named("connection", name);
        // The explanation travels in a header, which holds one line of ASCII.
        String reason = call.arguments.get("EXPLANATION").replaceAll("[^ -~]", "?");
        return call.api()
                .send(
                        route,
                        call.api().request(route).header("X-Reason", reason).DELETE())
                .jsonIfFound()
                .isPresent();
    }

    private static void report(Call call, int closed) {
        call.printer.result(Json.object().put("closed", closed), "Closed " + closed + " connections");
    }
}
