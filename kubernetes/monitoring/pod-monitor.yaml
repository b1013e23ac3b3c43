# Has the Prometheus operator scrape every Quarry node in every namespace, with its cluster's name as the job.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: quarry
spec:
  namespaceSelector: {any: true}
  selector:
    matchLabels: {app.kubernetes.io/name: quarry}
  jobLabel: app.kubernetes.io/instance
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
