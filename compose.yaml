# docs/how-to/host-a-site.md says what to put in .env.
x-site: &site
  image: scansion # which web builds
  pull_policy: never
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://scansion:${POSTGRES_PASSWORD:?set it in .env}@database/scansion
    REDIS_URL: redis://broker

services:
  web:
    <<: *site
    build: .
    command: [serve, --host, 0.0.0.0, --no-workers]
    ports: ["127.0.0.1:8000:8000"]
    volumes: [data:/data]
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 5s
      start_period: 10m

  sampling: &worker
    <<: *site
    command: [worker, --queue, sampling]
    volumes: [data:/data] # not needed with SCANSION_STORAGE_URL
    depends_on:
      web: { condition: service_healthy } # which migrates
      broker: { condition: service_started }
  training:
    <<: *worker
    command: [worker, --queue, training]
  imports:
    <<: *worker
    command: [worker, --queue, imports]
  suggesting:
    <<: *worker
    command: [worker, --queue, suggesting]

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: scansion
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, scansion]
      interval: 5s

  broker:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  database:
