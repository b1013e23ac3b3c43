# Prometheus alert rules. They take one job, in one namespace, for one cluster. Test them with
# promtool test rules alerts.test.yaml
groups:
  - name: quarry
    rules:
      - alert: QuarryNodeDown
        expr: up == 0 and on (job, instance) last_over_time(quarry_serving[1h])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes"
          description: Read its log and start it again. Its queues run elsewhere only while a majority of its cluster does.

      - alert: QuarryNodeNotServing
        expr: quarry_serving == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes no new clients"
          description: Its /q/health/ready says why. If it is drained, run quarry ctl revive; otherwise restore its link to the other nodes.

      - alert: QuarryDiskAlarm
        expr: rabbitmq_alarms_free_disk_space_watermark == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is out of disk space and blocks all publishers"
          description: Grow the volume, or consume or purge the deepest queues.

      - alert: QuarryDiskFillingUp
        expr: |
          predict_linear(rabbitmq_disk_space_available_bytes[30m], 4 * 3600) < rabbitmq_disk_space_available_limit_bytes
          and on (job, instance) quarry_serving
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} will run out of disk space within four hours"
          description: Find the growing queue on the queues dashboard and add consumers, or grow the volume.

      - alert: QuarryMemoryAlarm
        expr: rabbitmq_alarms_memory_used_watermark == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is out of heap and blocks all publishers"
          description: Give consumers a prefetch limit, close unused connections, or give the node more memory.

      - alert: QuarryFileDescriptorsNearLimit
        expr: rabbitmq_process_open_fds / rabbitmq_process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} uses over 80% of its file descriptors"
          description: Look for a client that leaks connections with quarry ctl list_connections, or raise the limit.

      - alert: QuarryEventLoopsLag
        expr: histogram_quantile(0.9, rate(quarry_event_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps its clients waiting for over 100 ms"
          description: Give it more CPU, or lift its CPU limit if it is throttled.

      - alert: QuarrySlowSyncs
        expr: histogram_quantile(0.9, rate(quarry_raft_commit_seconds_bucket[5m]) or rate(quarry_store_sync_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} takes over 250 ms to make a write safe"
          description: Confirms wait that long. Check the latency and throughput limits of the disks, and in a cluster the network.

      - alert: QuarryStoreStalls
        expr: increase(quarry_store_stalls_total[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The store of {{ $labels.instance }} keeps holding writes back
          description: The disk is too slow for the load. Use a faster one, or add consumers so that fewer messages are written.

      - alert: QuarryCertificateExpires
        expr: quarry_tls_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The TLS certificate of {{ $labels.instance }} expires within a week
          description: Replace the PEM files. The node loads them without a restart.

      - alert: QuarryPeerUnreachable
        expr: rabbitmq_unreachable_cluster_peers_count > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach every node of its cluster"
          description: quarry ctl cluster_status names the node. Start it or repair the network, or remove it if it is gone for good.

      - alert: QuarryGroupWithoutLeader
        expr: max by (namespace, job, group) (quarry_raft_is_leader) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Group {{ $labels.group }} of {{ $labels.job }} has no leader
          description: Its queues take and deliver nothing. Bring back a majority of the nodes, with their data.

      - alert: QuarryReplicaLags
        expr: max by (namespace, job, group) (quarry_raft_replicas - quarry_raft_current_replicas) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A replica of group {{ $labels.group }} of {{ $labels.job }} does not keep up
          description: Restart no other node now. Find it under Follower lag on the storage dashboard, and check its disk and network.

      - alert: QuarryFrequentElections
        expr: max by (namespace, job, group) (delta(quarry_raft_term[10m])) > 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Group {{ $labels.group }} of {{ $labels.job }} keeps changing its leader
          description: Each change redelivers what consumers hold. Look for packet loss, CPU throttling or a stalling disk.

      - alert: QuarryQueueWithoutConsumers
        expr: |
          rabbitmq_detailed_queue_consumers == 0
          and rabbitmq_detailed_queue_messages_ready > rabbitmq_detailed_queue_messages_ready offset 10m
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Queue {{ $labels.queue }} in vhost {{ $labels.vhost }} grows and has no consumer
          description: Start its consumers. If nobody needs it, delete it or give it a length limit.

      - alert: QuarryConsumersFallBehind
        expr: quarry_queue_oldest_message_age_seconds > 900 and rabbitmq_detailed_queue_consumers > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Queue {{ $labels.queue }} in vhost {{ $labels.vhost }} has messages older than 15 minutes
          description: Add consumers, or look for one that holds messages and acknowledges none.

      - alert: QuarryUnroutableMessages
        expr: sum without (protocol) (rate(rabbitmq_global_messages_unroutable_dropped_total{protocol!~"mqtt.*"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} drops messages that match no binding"
          description: quarry ctl doctor names the exchange. Add the missing binding, or an alternate exchange.

      - alert: QuarryDeadLettersDropped
        expr: increase(quarry_messages_dead_letters_dropped_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} dropped dead letters that reached no queue"
          description: quarry ctl doctor names the queue. Declare its dead-letter exchange and bind a queue to that.

      - alert: QuarryDeadLettersStranded
        expr: quarry_dead_letters_stranded > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps dead letters that route nowhere"
          description: quarry ctl doctor names the queue. Bind a queue to its dead-letter exchange, and they move on.
