# Secrets come from .env, which `make env` writes. See docs/operations.md.
name: shoutan

x-kept: &kept
  restart: unless-stopped
  logging: { driver: local, options: { max-size: 20m, max-file: "2" } }

x-shoutan: &shoutan
  image: shoutan
  pull_policy: never
  env_file: .env
  environment:
    SHOUTAN_ADMIN_TOKEN: ${SHOUTAN_ADMIN_TOKEN:?run make env}
    SHOUTAN_DATABASE_URL: postgresql://shoutan:${POSTGRES_PASSWORD:?run make env}@postgres/shoutan
    SHOUTAN_NATS_URL: nats://shoutan:${NATS_PASSWORD:?run make env}@nats:4222
    SHOUTAN_REDIS_URL: redis://:${REDIS_PASSWORD:?run make env}@redis
    FORWARDED_ALLOW_IPS: "*" # Only nginx reaches the gateway, and it overwrites the header.

x-service: &service
  <<: [*kept, *shoutan]
  stop_grace_period: 20s
  ulimits: { nofile: 20480 } # Each open page is a socket, and newer engines allow only 1,024.
  depends_on:
    migrate: { condition: service_completed_successfully }
    nats: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9100/metrics')"]
    interval: 15s

services:
  migrate:
    <<: *shoutan
    build: { context: ., dockerfile: deploy/Dockerfile }
    command: [migrate]
    volumes: ["programs:/home/shoutan"] # pg_dump and pg_restore, once `backup` or `restore` has fetched them.
    depends_on:
      postgres: { condition: service_healthy }

  gateway:
    <<: *service
    command: [run, gateway]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 5s
  chat: { <<: *service, command: [run, chat] }
  extract: { <<: *service, command: [run, extract] }
  ocr: { <<: *service, command: [run, ocr] }
  compress: { <<: *service, command: [run, compress] }
  billing: { <<: *service, command: [run, billing] }
  tutor: { <<: *service, command: [run, tutor] }
  notify: { <<: *service, command: [run, notify] }

  postgres:
    <<: *kept
    image: pgvector/pgvector:pg18
    command: [postgres, --max_connections=300, --jit=off]
    shm_size: 256mb # Parallel queries outgrow Docker's 64 MB.
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: shoutan
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make env}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, shoutan], interval: 3s, retries: 20 }

  nats:
    <<: *kept
    image: nats:2.11-alpine
    command: [-js, -sd, /data, -m, "8222", --user, shoutan, --pass, "${NATS_PASSWORD:?run make env}"]
    volumes: ["nats:/data"]
    healthcheck: { test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"], interval: 3s, retries: 20 }

  redis:
    <<: *kept
    image: redis:8-alpine
    command: [--requirepass, "${REDIS_PASSWORD:?run make env}", --maxmemory, 256mb, --maxmemory-policy, volatile-lru]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make env}
    volumes: ["redis:/data"]
    healthcheck: { test: [CMD-SHELL, "redis-cli ping | grep -q PONG"], interval: 3s, retries: 20 }

  nginx:
    <<: *kept
    image: nginx:1.28-alpine
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./deploy/certs:/etc/shoutan/certs:ro
    depends_on:
      gateway: { condition: service_healthy, restart: true }
      grafana: { condition: service_started, restart: true }
    healthcheck: { test: [CMD, nc, -z, 127.0.0.1, "443"], interval: 15s }

  prometheus:
    <<: *kept
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus, --storage.tsdb.retention.time=30d]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck: { test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"], interval: 15s }

  grafana:
    <<: *kept
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run make env}
      GF_SERVER_ROOT_URL: ${SHOUTAN_PUBLIC_URL:?set it in .env}/grafana/
      GF_SERVER_SERVE_FROM_SUB_PATH: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes: ["./deploy/grafana:/etc/grafana/provisioning:ro", "grafana:/var/lib/grafana"]
    healthcheck: { test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"], interval: 15s }

volumes: { programs: {}, postgres: {}, nats: {}, redis: {}, prometheus: {}, grafana: {} }
