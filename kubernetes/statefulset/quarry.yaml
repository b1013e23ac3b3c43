apiVersion: v1
kind: Service
metadata:
  name: quarry
spec:
  ports:
    - {name: amqp, port: 5672}
    - {name: http, port: 15672}
    - {name: mqtt, port: 1883}
    - {name: stomp, port: 61613}
---
# The nodes find each other by these names before they are ready.
apiVersion: v1
kind: Service
metadata:
  name: quarry-nodes
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  ports:
    - {name: cluster, port: 25672}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: quarry
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: quarry}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: quarry
spec:
  replicas: 3
  serviceName: quarry-nodes
  podManagementPolicy: Parallel
  # Time for a restarted node to catch up before the next one stops.
  minReadySeconds: 10
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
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
                  matchLabels: {app.kubernetes.io/name: quarry}
      containers:
        - name: quarry
          image: quarry
          args: [serve]
          env:
            - name: QUARRY_NODE_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: QUARRY_CLUSTER_PEERS
              value: >-
                quarry-0=quarry-0.quarry-nodes:25672,
                quarry-1=quarry-1.quarry-nodes:25672,
                quarry-2=quarry-2.quarry-nodes:25672
            - name: QUARRY_CLUSTER_SECRET
              valueFrom: {secretKeyRef: {name: quarry, key: clusterSecret}}
            - {name: QUARRY_DEFAULT_USER, value: admin}
            - name: QUARRY_DEFAULT_PASS
              valueFrom: {secretKeyRef: {name: quarry, key: password}}
            - {name: QUARRY_DEFINITIONS, value: /etc/quarry/definitions}
          ports:
            - {name: amqp, containerPort: 5672}
            - {name: http, containerPort: 15672}
            - {name: mqtt, containerPort: 1883}
            - {name: stomp, containerPort: 61613}
            - {name: metrics, containerPort: 15692}
            - {name: cluster, containerPort: 25672}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/quarry}
            - {name: definitions, mountPath: /etc/quarry/definitions, readOnly: true}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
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
      volumes:
        - name: definitions
          configMap: {name: quarry-definitions}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
