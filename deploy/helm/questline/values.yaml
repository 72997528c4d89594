image:
  repository: questline
  tag: "" # Default: the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

auth:
  token: "" # Default: one is made at the first install, and kept.
  # A Secret of yours in place of the chart's. It holds QUESTLINE_TOKEN and any other secret variable.
  existingSecret: ""

# Variables for every service, such as QUESTLINE_ROUTER_BATCH_WINDOW or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}
# The same, kept in the chart's Secret.
secretEnv: {}

router:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }

# Every skill must be in a group. A group may override anything in workerDefaults.
workers:
  analysis:
    skills: [matchmaking/sub-core-analysis, lore/sub-core-analysis, lore/sub-quality-review]
    stepsPerReplica: 2
    resources:
      requests: { cpu: 500m, memory: 1Gi }
      limits: { memory: 4Gi }
  light:
    skills:
      - matchmaking/sub-gather-requirements
      - matchmaking/sub-evidence-collector
      - matchmaking/sub-knowledge-updater
      - matchmaking/sub-advisor
      - matchmaking/sub-quality-review
      - lore/sub-gather-requirements
      - lore/sub-evidence-collector
      - lore/sub-knowledge-updater
      - lore/sub-advisor

workerDefaults:
  replicas: 1 # With no autoscaling, and the least under an HPA.
  maxReplicas: 20
  stepsPerReplica: 64 # The queue length at which KEDA adds a replica.
  drainSeconds: 60 # The pod's grace period is this plus ten.
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 1Gi }

autoscaling:
  mode: none # none, keda (from zero, on queue length; install KEDA first) or hpa (on CPU).
  cpuPercent: 70
  cooldownSeconds: 120

crawler:
  enabled: false # It calls outside services, so it is yours to turn on.
  replicas: 1
  sources: [] # Default: the image's sources file.
  corpusClaim: "" # A PersistentVolumeClaim for mirrored wikis.
  resources:
    requests: { cpu: 50m, memory: 64Mi }
    limits: { memory: 512Mi }

nats:
  url: "" # An outside NATS. With none, one is bundled.
  replicas: 1 # Copies of each stream: 3 on an outside cluster.
  monitoringEndpoint: "" # An outside NATS's HOST:8222, for KEDA.
  account: $G
  image: nats:2.10.27-alpine
  storage: 20Gi
  resources:
    requests: { cpu: 100m, memory: 128Mi }

redis:
  url: "" # An outside Redis. With none, one is bundled.
  image: redis:7.2-alpine
  appendfsync: everysec
  storage: 10Gi
  resources:
    requests: { cpu: 100m, memory: 256Mi }

storageClass: ""

networkPolicy:
  enabled: true
  routerFrom: [] # Peers that may reach the API. Default: any.
  kedaNamespace: keda
