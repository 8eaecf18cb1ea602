# Set SEREN_PUBLIC_URL and POSTGRES_PASSWORD (letters and digits), then: docker compose up --build
services:
  seren:
    build: { context: .., dockerfile: deploy/Dockerfile }
    environment:
      SEREN_PUBLIC_URL: ${SEREN_PUBLIC_URL:?}
      DATABASE_URL: postgres://seren:${POSTGRES_PASSWORD:?}@postgres/seren
      REDIS_URL: redis://redis:6379/0
      # Safe only because the port below is open to this host's own proxy alone.
      FORWARDED_ALLOW_IPS: "*"
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    read_only: true
    tmpfs: [/tmp]
    ulimits: { nofile: 65536 }
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: seren
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, seren], interval: 2s, retries: 30 }
    restart: unless-stopped
  redis:
    image: redis:7
    restart: unless-stopped
volumes: { data: {}, postgres: {} }
