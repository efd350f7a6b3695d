# The whole system on one machine. docs/deployment.md has the steps, and the passwords that deploy/.env needs.
name: sidestream

x-settings: &settings
  SIDESTREAM_DB: postgresql://sidestream:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/sidestream
  SIDESTREAM_KAFKA: kafka:9092
  SIDESTREAM_METRICS_HOST: 0.0.0.0

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-sidestream: &sidestream
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  cap_drop: [ALL]
  read_only: true
  tmpfs: [/tmp]
  stop_grace_period: 40s
  env_file:
    - {path: sidestream.env, required: false}
  environment: *settings
  volumes: ["data:/data"]
  depends_on:
    setup: {condition: service_completed_successfully}
    kafka: {condition: service_healthy}

x-check: &check
  interval: 15s
  timeout: 10s
  retries: 4
  start_period: 60s

x-worker: &worker
  <<: *sidestream
  command: [worker]
  healthcheck:
    <<: *check
    test: [CMD, python, /opt/sidestream/healthcheck.py, "9464"]
  networks:
    default:
      aliases: [worker]  # Prometheus finds every worker under this name

services:
  setup:
    <<: *sidestream
    command: [db, upgrade]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  collector:
    <<: *sidestream
    command: [collect, "${SOURCE:-bluesky}"]
    healthcheck:
      <<: *check
      test: [CMD, python, /opt/sidestream/healthcheck.py, "9465"]

  worker:
    <<: *worker
    scale: ${WORKERS:-2}

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: {EXTRAS: "kafka,gpu"}
    command: [worker, --device, cuda]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  web:
    <<: *sidestream
    command: [serve]
    environment:
      <<: *settings
      SIDESTREAM_HOST: 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *check
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/api/health')"]

  kafka:
    <<: *service
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    volumes: ["kafka:/var/lib/kafka/data"]
    stop_grace_period: 60s
    healthcheck:
      <<: *check
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:9092"]

  postgres:
    <<: *service
    image: postgres:17.6
    environment:
      POSTGRES_USER: sidestream
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *check
      # Over TCP, because the server that initialises the database answers on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sidestream]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *check
      test: [CMD, wget, --spider, -q, "http://127.0.0.1:9090/-/ready"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    volumes: ["./prometheus:/etc/alertmanager:ro", "alertmanager:/alertmanager"]
    ports: ["127.0.0.1:9093:9093"]
    healthcheck:
      <<: *check
      test: [CMD, wget, --spider, -q, "http://127.0.0.1:9093/-/ready"]

  grafana-role:
    <<: *service
    image: postgres:17.6
    user: postgres
    restart: "no"
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
      GRAFANA_DB_PASSWORD: ${GRAFANA_DB_PASSWORD:?set it in deploy/.env}
    entrypoint: [sh, -c, 'psql -h postgres -U sidestream -v password="$$GRAFANA_DB_PASSWORD" -f /role.sql']
    volumes: ["./grafana/role.sql:/role.sql:ro"]
    depends_on:
      setup: {condition: service_completed_successfully}

  grafana:
    <<: *service
    image: grafana/grafana:11.6.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_USERS_ALLOW_SIGN_UP: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GRAFANA_DB_PASSWORD: ${GRAFANA_DB_PASSWORD:?set it in deploy/.env}
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      grafana-role: {condition: service_completed_successfully}
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      <<: *check
      test: [CMD, wget, --spider, -q, "http://127.0.0.1:3000/api/health"]

volumes:
  data:
  kafka:
  postgres:
  prometheus:
  alertmanager:
  grafana:
