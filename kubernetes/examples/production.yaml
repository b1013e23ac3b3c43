# Three nodes on three machines, spread over zones, with TLS only.
# It needs the Secret production-tls, with tls.crt and tls.key, such as cert-manager writes.
apiVersion: quarrymq.io/v1alpha1
kind: QuarryCluster
metadata:
  name: production
spec:
  replicas: 3
  persistence:
    storage: 100Gi
  resources:
    requests: {cpu: "2", memory: 2Gi}
    limits: {memory: 2Gi}
  tls:
    secretName: production-tls
    disableNonTLSListeners: true
  allowedNamespaces: [billing]
  env:
    - {name: QUARRY_EVENT_LOOPS, value: "2"}
    - {name: QUARRY_DISK_FREE_LIMIT, value: 2G}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: production}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector:
        matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: production}
