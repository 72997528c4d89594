# docker compose --file deploy/compose.yaml up --build
# The console is on port 8080, Jaeger on 16686, Prometheus on 9090 and Grafana on 3000, all on loopback.
name: questline

x-questline: &questline
  image: questline
  pull_policy: never
  restart: unless-stopped
  read_only: true
  # A new volume takes its owner from the image's /blobs.
  volumes: [/tmp, /data, "blobs:/blobs"]
  cap_drop: [ALL]
  stop_grace_period: 30s
  depends_on: [nats, redis]
  environment:
    QUESTLINE_NATS_URL: nats://nats:4222
    QUESTLINE_NATS_MAX_BYTES: ${QUESTLINE_NATS_MAX_BYTES:-5000000000}
    QUESTLINE_BLOBS_FOLDER: /blobs
    QUESTLINE_REDIS_URL: redis://redis:6379
    QUESTLINE_REDIS_REQUIRE_DURABLE: "true"
    QUESTLINE_TOKEN: ${QUESTLINE_TOKEN:-}
    QUESTLINE_ROUTER_TRACE_URL: http://localhost:16686/trace/{trace_id}
    OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318

services:
  router:
    <<: *questline
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [router, --listen, "0.0.0.0:8080", --allow-anonymous]
    ports: ["127.0.0.1:8080:8080"]
  worker:
    <<: *questline
    command: [worker, --listen, "0.0.0.0:9090"]
    deploy: { replicas: 2 }
  crawler:
    <<: *questline
    command: [crawler, --sources, /etc/questline/sources.yaml, --listen, "0.0.0.0:9090"]
  nats:
    image: nats:2.10.27-alpine
    command: [--jetstream, --store_dir, /data]
    restart: unless-stopped
    volumes: ["nats:/data"]
  redis:
    image: redis:7.2-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory, 1gb, --maxmemory-policy, noeviction]
    # Rewriting the AOF forks, and can take as much again.
    mem_limit: 2g
    restart: unless-stopped
    volumes: ["redis:/data"]
  jaeger:
    image: jaegertracing/all-in-one:1.62.0
    command: [--memory.max-traces=20000]
    ports: ["127.0.0.1:16686:16686", "127.0.0.1:4318:4318"]
  prometheus:
    image: prom/prometheus:v2.55.1
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
  grafana:
    image: grafana/grafana:11.3.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
    volumes:
      - ./monitoring/grafana-datasources.yaml:/etc/grafana/provisioning/datasources/questline.yaml:ro
      - ./monitoring/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/questline.yaml:ro
      - ./monitoring/dashboard.json:/var/lib/questline/dashboard.json:ro

volumes:
  blobs:
  nats:
  redis:
