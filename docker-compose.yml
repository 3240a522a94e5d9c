# Needs POSTGRES_PASSWORD and COUNTERSIGN_SECRET in .env, which takes any other setting too: see docs/deployment.md.
name: countersign

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }

x-image: &image
  <<: *service
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

x-countersign: &countersign
  <<: *image
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD:?Set it in .env}@postgres/countersign
    TEMPORAL_ADDRESS: temporal:7233
    TEMPORAL_UI_URL: ${TEMPORAL_UI_URL:-http://127.0.0.1:4701}
    COUNTERSIGN_SECRET: ${COUNTERSIGN_SECRET:?Set it in .env}
    COUNTERSIGN_URL: ${COUNTERSIGN_URL:-http://127.0.0.1:4700}
  # Holds the checkpoints of the audit trail, which must live outside Postgres.
  volumes: [countersign:/data]
  # Longer than COUNTERSIGN_SHUTDOWN_SECONDS, so that a write in flight gets its receipt.
  stop_grace_period: 35s
  depends_on:
    postgres: { condition: service_healthy }
    temporal-namespace: { condition: service_completed_successfully }
    sandbox: { condition: service_healthy }

services:
  api:
    <<: *countersign
    command: [api, --sandbox-url, "http://sandbox:4702"]
    ports: ["${API_BIND:-127.0.0.1}:4700:4700"]

  worker:
    <<: *countersign
    command: [worker]

  sandbox:
    <<: *image
    command: [sandbox, --port, "4702", --data-dir, /data]
    volumes: [sandbox:/data]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4702/_sandbox/').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 10s

  postgres:
    <<: *service
    image: postgres:17.9-trixie
    shm_size: 256mb
    command: [postgres, -c, max_connections=300, -c, jit=off]
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign]
      interval: 2s
      retries: 60

  temporal-schema:
    image: temporalio/admin-tools:1.30.1
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    entrypoint: [sh, -ec]
    command:
      - |
        for database in temporal temporal_visibility; do
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u countersign --db $$database"
          update="$$tool update-schema -d /etc/temporal/schema/postgresql/v12/$${database#temporal_}/versioned"
          # Updating fails only on the first run, when there is no database yet.
          $$update || { $$tool create && $$tool setup-schema -v 0.0 && $$update; }
        done
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    <<: *service
    image: temporalio/server:1.30.1
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: countersign
      POSTGRES_PWD: ${POSTGRES_PASSWORD:?Set it in .env}
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/tuning.yaml
    configs: [{ source: temporal-tuning, target: /etc/temporal/tuning.yaml }]
    healthcheck:
      test: [CMD, nc, -z, localhost, "7233"]
      interval: 5s
      start_period: 60s
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    image: temporalio/admin-tools:1.30.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -c]
    command:
      - |
        for try in $$(seq 60); do
          temporal operator namespace describe --namespace default && exit 0
          temporal operator namespace create --namespace default --retention 720h
          sleep 2
        done
        exit 1
    depends_on:
      temporal: { condition: service_healthy }

  temporal-ui:
    <<: *service
    image: temporalio/ui:2.34.0
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    # It has no sign-in of its own, so it stays on loopback.
    ports: ["127.0.0.1:4701:8080"]
    depends_on:
      temporal: { condition: service_healthy }

configs:
  temporal-tuning:
    content: |
      history.transferProcessorMaxPollRPS: [{ value: 2000 }]
      system.enableActivityEagerExecution: [{ value: true }]

volumes:
  countersign:
  postgres:
  sandbox:
