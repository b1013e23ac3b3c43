# Each rule fires for what is called "ill", and not for what is called "well".
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="quarry", instance="ill"}', values: 1 0x40}
      - {series: 'quarry_serving{job="quarry", instance="ill"}', values: 1}
      - {series: 'up{job="quarry", instance="well"}', values: 1x40}
      - {series: 'quarry_serving{job="quarry", instance="well"}', values: 1x40}
    alert_rule_test:
      - alertname: QuarryNodeDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: quarry, instance: ill}
            exp_annotations:
              summary: ill does not answer scrapes
              description: Read its log and start it again. Its queues run elsewhere only while a majority of its cluster does.

  - interval: 1m
    input_series:
      - {series: 'quarry_serving{job="quarry", instance="ill"}', values: 0x40}
      - {series: 'quarry_serving{job="quarry", instance="well"}', values: 0x5 1x35}
    alert_rule_test:
      - alertname: QuarryNodeNotServing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill takes no new clients
              description: Its /q/health/ready says why. If it is drained, run quarry ctl revive; otherwise restore its link to the other nodes.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_alarms_free_disk_space_watermark{job="quarry", instance="ill"}', values: 1x40}
      - {series: 'rabbitmq_alarms_free_disk_space_watermark{job="quarry", instance="well"}', values: 0x40}
    alert_rule_test:
      - alertname: QuarryDiskAlarm
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: quarry, instance: ill}
            exp_annotations:
              summary: ill is out of disk space and blocks all publishers
              description: Grow the volume, or consume or purge the deepest queues.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_disk_space_available_bytes{job="quarry", instance="ill"}', values: 10000-50x40}
      - {series: 'rabbitmq_disk_space_available_limit_bytes{job="quarry", instance="ill"}', values: 1000x40}
      - {series: 'quarry_serving{job="quarry", instance="ill"}', values: 1x40}
      - {series: 'rabbitmq_disk_space_available_bytes{job="quarry", instance="well"}', values: 10000-5x40}
      - {series: 'rabbitmq_disk_space_available_limit_bytes{job="quarry", instance="well"}', values: 1000x40}
      - {series: 'quarry_serving{job="quarry", instance="well"}', values: 1x40}
    alert_rule_test:
      - alertname: QuarryDiskFillingUp
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill will run out of disk space within four hours
              description: Find the growing queue on the queues dashboard and add consumers, or grow the volume.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_alarms_memory_used_watermark{job="quarry", instance="ill"}', values: 1x40}
      - {series: 'rabbitmq_alarms_memory_used_watermark{job="quarry", instance="well"}', values: 0x40}
    alert_rule_test:
      - alertname: QuarryMemoryAlarm
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: quarry, instance: ill}
            exp_annotations:
              summary: ill is out of heap and blocks all publishers
              description: Give consumers a prefetch limit, close unused connections, or give the node more memory.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_process_open_fds{job="quarry", instance="ill"}', values: 900x40}
      - {series: 'rabbitmq_process_max_fds{job="quarry", instance="ill"}', values: 1000x40}
      - {series: 'rabbitmq_process_open_fds{job="quarry", instance="well"}', values: 700x40}
      - {series: 'rabbitmq_process_max_fds{job="quarry", instance="well"}', values: 1000x40}
    alert_rule_test:
      - alertname: QuarryFileDescriptorsNearLimit
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill uses over 80% of its file descriptors
              description: Look for a client that leaks connections with quarry ctl list_connections, or raise the limit.

  - interval: 1m
    input_series:
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="ill", le="0.1"}', values: 0+10x40}
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="ill", le="1"}', values: 0+100x40}
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="ill", le="+Inf"}', values: 0+100x40}
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="well", le="0.1"}', values: 0+99x40}
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="well", le="1"}', values: 0+100x40}
      - {series: 'quarry_event_loop_lag_seconds_bucket{job="quarry", instance="well", le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - alertname: QuarryEventLoopsLag
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill keeps its clients waiting for over 100 ms
              description: Give it more CPU, or lift its CPU limit if it is throttled.

  - interval: 1m
    input_series:
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="ill", le="0.25"}', values: 0+10x40}
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="ill", le="1"}', values: 0+100x40}
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="ill", le="+Inf"}', values: 0+100x40}
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="well", le="0.25"}', values: 0+99x40}
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="well", le="1"}', values: 0+100x40}
      - {series: 'quarry_store_sync_seconds_bucket{job="quarry", instance="well", le="+Inf"}', values: 0+100x40}
    alert_rule_test:
      - alertname: QuarrySlowSyncs
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill takes over 250 ms to make a write safe
              description: Confirms wait that long. Check the latency and throughput limits of the disks, and in a cluster the network.

  - interval: 1m
    input_series:
      - {series: 'quarry_store_stalls_total{job="quarry", instance="ill"}', values: 0+1x40}
      - {series: 'quarry_store_stalls_total{job="quarry", instance="well"}', values: 0 3x39}
    alert_rule_test:
      - alertname: QuarryStoreStalls
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: The store of ill keeps holding writes back
              description: The disk is too slow for the load. Use a faster one, or add consumers so that fewer messages are written.

  - interval: 1m
    input_series:
      - {series: 'quarry_tls_certificate_expiry_timestamp_seconds{job="quarry", instance="ill"}', values: 86400x40}
      - {series: 'quarry_tls_certificate_expiry_timestamp_seconds{job="quarry", instance="well"}', values: 8640000x40}
    alert_rule_test:
      - alertname: QuarryCertificateExpires
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: The TLS certificate of ill expires within a week
              description: Replace the PEM files. The node loads them without a restart.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_unreachable_cluster_peers_count{job="quarry", instance="ill"}', values: 1x40}
      - {series: 'rabbitmq_unreachable_cluster_peers_count{job="quarry", instance="well"}', values: 0x28 1x12}
    alert_rule_test:
      - alertname: QuarryPeerUnreachable
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill cannot reach every node of its cluster
              description: quarry ctl cluster_status names the node. Start it or repair the network, or remove it if it is gone for good.

  - interval: 1m
    input_series:
      - {series: 'quarry_raft_is_leader{job="ill", instance="a", group="1"}', values: 0x40}
      - {series: 'quarry_raft_is_leader{job="ill", instance="b", group="1"}', values: 0x40}
      - {series: 'quarry_raft_is_leader{job="well", instance="a", group="1"}', values: 0x40}
      - {series: 'quarry_raft_is_leader{job="well", instance="b", group="1"}', values: 1x40}
    alert_rule_test:
      - alertname: QuarryGroupWithoutLeader
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, job: ill, group: "1"}
            exp_annotations:
              summary: Group 1 of ill has no leader
              description: Its queues take and deliver nothing. Bring back a majority of the nodes, with their data.

  - interval: 1m
    input_series:
      - {series: 'quarry_raft_replicas{job="ill", instance="a", group="1"}', values: 3x40}
      - {series: 'quarry_raft_current_replicas{job="ill", instance="a", group="1"}', values: 2x40}
      - {series: 'quarry_raft_replicas{job="well", instance="a", group="1"}', values: 3x40}
      - {series: 'quarry_raft_current_replicas{job="well", instance="a", group="1"}', values: 3x40}
    alert_rule_test:
      - alertname: QuarryReplicaLags
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, group: "1"}
            exp_annotations:
              summary: A replica of group 1 of ill does not keep up
              description: Restart no other node now. Find it under Follower lag on the storage dashboard, and check its disk and network.

  - interval: 1m
    input_series:
      - {series: 'quarry_raft_term{job="ill", instance="a", group="1"}', values: 0+1x40}
      - {series: 'quarry_raft_term{job="well", instance="a", group="1"}', values: 1x20 9x20}
    alert_rule_test:
      - alertname: QuarryFrequentElections
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: ill, group: "1"}
            exp_annotations:
              summary: Group 1 of ill keeps changing its leader
              description: Each change redelivers what consumers hold. Look for packet loss, CPU throttling or a stalling disk.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_detailed_queue_consumers{job="quarry", instance="ill", vhost="/", queue="orders"}', values: 0x40}
      - {series: 'rabbitmq_detailed_queue_messages_ready{job="quarry", instance="ill", vhost="/", queue="orders"}', values: 0+10x40}
      - {series: 'rabbitmq_detailed_queue_consumers{job="quarry", instance="well", vhost="/", queue="orders"}', values: 0x40}
      - {series: 'rabbitmq_detailed_queue_messages_ready{job="quarry", instance="well", vhost="/", queue="orders"}', values: 50x40}
    alert_rule_test:
      - alertname: QuarryQueueWithoutConsumers
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill, vhost: /, queue: orders}
            exp_annotations:
              summary: Queue orders in vhost / grows and has no consumer
              description: Start its consumers. If nobody needs it, delete it or give it a length limit.

  - interval: 1m
    input_series:
      - {series: 'quarry_queue_oldest_message_age_seconds{job="quarry", instance="ill", vhost="/", queue="orders"}', values: 1000x40}
      - {series: 'rabbitmq_detailed_queue_consumers{job="quarry", instance="ill", vhost="/", queue="orders"}', values: 2x40}
      - {series: 'quarry_queue_oldest_message_age_seconds{job="quarry", instance="well", vhost="/", queue="orders"}', values: 5x40}
      - {series: 'rabbitmq_detailed_queue_consumers{job="quarry", instance="well", vhost="/", queue="orders"}', values: 2x40}
    alert_rule_test:
      - alertname: QuarryConsumersFallBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill, vhost: /, queue: orders}
            exp_annotations:
              summary: Queue orders in vhost / has messages older than 15 minutes
              description: Add consumers, or look for one that holds messages and acknowledges none.

  - interval: 1m
    input_series:
      - {series: 'rabbitmq_global_messages_unroutable_dropped_total{job="quarry", instance="ill", protocol="amqp091"}', values: 0+5x40}
      - {series: 'rabbitmq_global_messages_unroutable_dropped_total{job="quarry", instance="ill", protocol="mqtt50"}', values: 0+5x40}
      - {series: 'rabbitmq_global_messages_unroutable_dropped_total{job="quarry", instance="well", protocol="amqp091"}', values: 7x40}
      - {series: 'rabbitmq_global_messages_unroutable_dropped_total{job="quarry", instance="well", protocol="mqtt50"}', values: 0+5x40}
    alert_rule_test:
      - alertname: QuarryUnroutableMessages
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill drops messages that match no binding
              description: quarry ctl doctor names the exchange. Add the missing binding, or an alternate exchange.

  - interval: 1m
    input_series:
      - {series: 'quarry_messages_dead_letters_dropped_total{job="quarry", instance="ill"}', values: 0x25 1x15}
      - {series: 'quarry_messages_dead_letters_dropped_total{job="quarry", instance="well"}', values: 4x40}
    alert_rule_test:
      - alertname: QuarryDeadLettersDropped
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill dropped dead letters that reached no queue
              description: quarry ctl doctor names the queue. Declare its dead-letter exchange and bind a queue to that.

  - interval: 1m
    input_series:
      - {series: 'quarry_dead_letters_stranded{job="quarry", instance="ill"}', values: 3x40}
      - {series: 'quarry_dead_letters_stranded{job="quarry", instance="well"}', values: 0x40}
    alert_rule_test:
      - alertname: QuarryDeadLettersStranded
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: quarry, instance: ill}
            exp_annotations:
              summary: ill keeps dead letters that route nowhere
              description: quarry ctl doctor names the queue. Bind a queue to its dead-letter exchange, and they move on.
