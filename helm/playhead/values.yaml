# See docs/deployment/helm.md. A line marked "required" has no default, and the schema refuses an install without it.

# publicUrl: https://playhead.example.com  # required: the address in people's browsers, and the ingress's host

image:
  # repository: registry.example.com/playhead  # required: build deploy/Dockerfile, and push it there
  tag: ""  # the chart's appVersion
  digest: ""  # sha256:..., in place of the tag
  pullPolicy: IfNotPresent
  pullSecrets: []  # names

# The chart only reads secrets. It never makes, changes or deletes one.
rootKey:
  # existingSecret: playhead-root-key  # required
  key: root.key

database:
  # existingSecret: playhead-stores  # required
  key: database-url  # postgresql://user:password@host:5432/name

redis:
  # existingSecret: playhead-stores  # required
  key: redis-url  # redis://:password@host:6379/0

s3:
  # bucket: playhead  # required, and it must exist
  # existingSecret: playhead-stores  # required, unless workloadIdentity is true
  accessKeyIdKey: s3-access-key-id
  secretAccessKeyKey: s3-secret-access-key
  workloadIdentity: false  # take credentials from the service account's role
  region: us-east-1
  endpointUrl: ""  # for a store other than AWS
  prefix: ""

# trustedProxyCount: 2  # how many proxies add to X-Forwarded-For: 1 with the ingress, otherwise 0
# How long a stopping server still answers, while the cluster takes it out of its routes.
drainSeconds: 10

# Other variables, for every process.
settings:
  PLAYHEAD_LOG_FORMAT: json
# Secrets whose keys are variables too, such as PLAYHEAD_EMAIL_URL or PLAYHEAD_OIDC_CLIENT_SECRET.
settingsSecrets: []

# Every component also takes nodeSelector, tolerations, affinity and topologySpreadConstraints, in place of those
# under `pods`.

# The web app and the API.
web:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 4Gi}  # an export is built in memory
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, targetCpuPercent: 80}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

# OTLP over HTTP and gRPC, and the gateway.
ingest:
  replicas: 2
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 6, targetCpuPercent: 80}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

# Workers that only index.
indexer:
  replicas: 1
  concurrency: 2
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 3Gi}
  autoscaling: {enabled: false, minReplicas: 1, maxReplicas: 4, targetCpuPercent: 80}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

# Workers for the rest: sealing, tiering, retention, erasure and alerts.
worker:
  replicas: 1
  concurrency: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 3Gi}
  autoscaling: {enabled: false, minReplicas: 1, maxReplicas: 3, targetCpuPercent: 80}
  disruptionBudget: {enabled: true, maxUnavailable: 1}

# Always one.
scheduler:
  resources:
    requests: {cpu: 50m, memory: 256Mi}
    limits: {memory: 512Mi}

# The hook that runs before each install and upgrade.
migration:
  activeDeadlineSeconds: 3600
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

pods:
  labels: {}
  annotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []  # by default, a component's pods prefer different nodes
  # Set all three to null where the cluster assigns them, as OpenShift does.
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  tmpSize: 2Gi
  # Such as a private CA's certificate.
  volumes: []
  volumeMounts: []

serviceAccount:
  existingName: ""  # by default the chart makes one, and a second for the hook, whose name ends in -migrate
  annotations: {}

services:
  web: {type: ClusterIP, annotations: {}}
  ingest: {type: ClusterIP, annotations: {}}
  grpc:
    type: ClusterIP
    annotations:
      traefik.ingress.kubernetes.io/service.serversscheme: h2c

# The default annotations are ingress-nginx's. Any other controller must also take bodies of 64 MiB, and pass streams on.
ingress:
  enabled: false
  className: ""
  tlsSecret: ""
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 65m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "660"
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    # Addresses hold login links, search words and users' ids.
    nginx.ingress.kubernetes.io/enable-access-log: "false"

grpcIngress:
  enabled: false
  # host: otlp.example.com  # required, if enabled: a name of its own
  className: ""
  tlsSecret: ""  # most controllers speak gRPC only over TLS
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: 65m

networkPolicy:
  enabled: true
  clients: []  # peers that may reach ports 4318 and 4317; if empty, anyone
  scrapers:  # peers that may reach the metrics; if empty, nobody
    - namespaceSelector: {}
  egress: []  # rules; if there are any, only they and DNS are allowed

# Both need the Prometheus Operator. Its Prometheus picks them by their labels.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
