package quarry.ctl;

import java.util.Optional;

/** rabbitmqctl's verbs that have no meaning in Quarry, and what to do instead. */
final class ForeignVerbs {
    private ForeignVerbs() {}

    /** Returns why the verb is needless, or throws if a script that relies on it must not go on. */
    static Optional<String> answer(String verb) {
        Optional<String> alternative = alternativeTo(verb);
        if (alternative.isPresent()) {
            throw Exit.USAGE.because("Quarry has no " + verb + ": " + alternative.get());
        }
        return whyNeedless(verb).map(reason -> verb + " has nothing to do: " + reason);
    }

    private static Optional<String> whyNeedless(String verb) {
        return Optional.ofNullable(
                switch (verb) {
                    case "enable_feature_flag" -> "every feature of Quarry is always on";
                    case "rotate_logs" -> "Quarry logs to standard output";
                    case "force_gc" -> "Quarry frees memory by itself";
                    case "sync_queue", "cancel_sync_queue" -> "replicas catch up by themselves";
                    case "remove_classic_queue_mirroring_from_policies" -> "ha-* keys are accepted and change nothing";
                    case "reconcile_vhosts" -> "every vhost is on every node";
                    case "reset_stats_db" -> "counts come straight from the queues";
                    default -> null;
                });
    }

    private static Optional<String> alternativeTo(String verb) {
        return Optional.ofNullable(
                switch (verb) {
                    case "stop", "stop_app", "shutdown" -> "send the broker's process SIGTERM";
                    case "start_app" -> "run 'quarry serve', and wait for it with await_startup";
                    case "restart_vhost" -> "a vhost runs as long as its broker, so restart that";
                    case "reset", "force_reset" -> "stop the broker and empty its QUARRY_DATA_DIR";
                    case "join_cluster", "update_cluster_nodes" ->
                        "start the node with QUARRY_CLUSTER_PEERS, and run add_node on a member of the cluster";
                    case "change_cluster_node_type" -> "every node keeps its data on disk";
                    case "rename_cluster_node" -> "use add_node for the new name, then remove_node for the old";
                    case "force_boot", "force_standalone_khepri_boot" ->
                        "nodes start in any order, and serve once a majority is up";
                    case "has_reached_target_cluster_size" -> "use await_online_nodes";
                    case "suspend_listeners", "resume_listeners" -> "use drain and revive";
                    case "eval", "eval_file", "exec" -> "it runs no Erlang or Elixir; use the HTTP API";
                    case "set_vm_memory_high_watermark",
                            "set_disk_free_limit",
                            "set_log_level",
                            "activate_free_disk_space_monitoring",
                            "deactivate_free_disk_space_monitoring",
                            "environment" -> "settings are variables that it reads at start; see docs/configuration.md";
                    case "encode",
                            "decode",
                            "encrypt_conf_value",
                            "decrypt_conf_value",
                            "list_ciphers",
                            "list_hashes" -> "keep secrets in a settings file that only the broker's user reads";
                    case "report", "schema_info", "node_health_check", "list_unresponsive_queues" ->
                        "use status and doctor";
                    case "list_deprecated_features", "check_if_any_deprecated_features_are_used" ->
                        "what RabbitMQ deprecates keeps working; see docs/compatibility.md";
                    case "list_node_auth_attempt_stats" -> "failed logins are in the broker's log";
                    case "list_mqtt_connections", "list_stomp_connections" -> "use 'list_connections name protocol'";
                    case "enable_vhost_deletion_protection", "disable_vhost_deletion_protection" ->
                        "only an administrator can delete a vhost, so give that tag sparingly";
                    case "autocomplete" -> "use completion";
                    default -> null;
                });
    }
}
