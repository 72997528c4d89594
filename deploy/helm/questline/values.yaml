image:
  repository: questline # A released chart names the released image. From the source, push your own.
  tag: "" # Default: the chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

auth:
  # Default: one is made at the first install, and kept. Under Argo CD, set this or existingSecret.
  token: ""
  # A Secret of yours in place of the chart's. It holds QUESTLINE_TOKEN and any other secret variable.
  existingSecret: ""
  # A Secret of yours that holds the file of named tokens, under this key.
  tokens: { secret: "", key: tokens.yaml }

# For routers, workers and crawlers, such as one that EKS gives a role on S3.
serviceAccountName: ""

# Where inputs, large outputs and reports are kept.
blobs:
  # bundled: the S3 server under `seaweedfs`. claim or s3: yours, as set below. none: NATS and Redis.
  # Default: s3 when a bucket is named here, in env or in secretEnv, claim when one is named, and else bundled.
  store: ""
  claim: "" # A ReadWriteMany PersistentVolumeClaim that user 65532 can write to.
  # Its keys go in secretEnv or auth.existingSecret: QUESTLINE_S3_ACCESS_KEY_ID and QUESTLINE_S3_SECRET_ACCESS_KEY.
  s3: { bucket: "", endpoint: "", region: "" }

titles:
  publicUrl: "" # The console's address as your team reaches it, for links.
  sources: [] # The folders and s3:// prefixes that a title may read. Mount folders with router.extraVolumes.
  webhook: { secret: "", key: url } # A Secret of yours that holds the webhook's address, under this key.

# Variables for every service, such as QUESTLINE_ROUTER_BATCH_WINDOW or OTEL_EXPORTER_OTLP_ENDPOINT.
env: {}
# The same, kept in the chart's Secret.
secretEnv: {}

router:
  replicas: 2
  extraVolumes: []
  extraVolumeMounts: []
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
  modelClaim: "" # A ReadWriteMany claim for the lore models. With none, each new pod downloads them.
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
  maxBytes: "" # The disk that Questline may use, such as 50Gi. Default: 70% of the bundled one's storage.
  resources:
    requests: { cpu: 100m, memory: 128Mi }

redis:
  url: "" # An outside Redis. With none, one is bundled.
  image: redis:7.2-alpine
  requireDurable: null # Refuse a Redis that can lose runs. Default: only if it is the bundled one.
  appendfsync: everysec
  maxMemoryPercent: 50 # Of the memory limit. The rest is for rewriting the AOF, which forks.
  storage: 10Gi
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi }

seaweedfs:
  image: chrislusf/seaweedfs:4.18
  secretKey: "" # Default: one is made at the first install, and kept. Under Argo CD, set it.
  storage: 50Gi
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 2Gi }

storageClass: ""

networkPolicy:
  enabled: true
  routerFrom: [] # Peers that may reach the API. Default: any.
  kedaNamespace: keda
