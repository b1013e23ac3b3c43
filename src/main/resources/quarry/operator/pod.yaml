# The spec of a node's pod. quarry.operator.Manifests adds the image, the ports, and what the QuarryCluster asks for.
automountServiceAccountToken: false
# A Service named quarry would otherwise set QUARRY_PORT and the like.
enableServiceLinks: false
terminationGracePeriodSeconds: 120
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
affinity:
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: "${cluster}"}
containers:
  - name: quarry
    args: [serve]
    env:
      - name: QUARRY_NODE_NAME
        valueFrom: {fieldRef: {fieldPath: metadata.name}}
      - name: QUARRY_DEFAULT_USER
        valueFrom: {secretKeyRef: {name: "${cluster}-internal", key: username}}
      - name: QUARRY_DEFAULT_PASS
        valueFrom: {secretKeyRef: {name: "${cluster}-internal", key: password}}
    resources:
      requests: {cpu: 250m, memory: 1Gi}
      limits: {memory: 1Gi}
    volumeMounts:
      - {name: data, mountPath: /var/lib/quarry}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {drop: [ALL]}
    terminationMessagePolicy: FallbackToLogsOnError
    startupProbe:
      httpGet: {path: /q/health/started, port: metrics}
      periodSeconds: 1
      failureThreshold: 600
    readinessProbe:
      httpGet: {path: /q/health/ready, port: metrics}
      periodSeconds: 2
      timeoutSeconds: 2
    livenessProbe:
      httpGet: {path: /q/health/live, port: metrics}
      timeoutSeconds: 5
      failureThreshold: 6
