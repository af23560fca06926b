# Put SPEED_DOMAIN, POSTGRES_PASSWORD and any other settings in deploy/.env, then: docker compose up -d --build
name: speed

services:
  site:
    build: { context: .., dockerfile: deploy/Dockerfile }
    command: [speedsite, serve, --host, 0.0.0.0, --port, "8000", --workers, "${SPEED_WORKERS:-2}"]
    env_file: [.env]
    environment:
      SPEED_DATA_DIR: /data
      SPEED_PUBLIC_URL: https://${SPEED_DOMAIN:?the name that people will type}
      SPEED_TRUSTED_PROXIES: 172.29.0.2
      DATABASE_URL: postgres://speed:${POSTGRES_PASSWORD:?letters and digits}@postgres/speed
      REDIS_URL: redis://redis/0
    volumes: [site:/data]
    depends_on:
      redis: { condition: service_healthy }
      postgres: { condition: service_healthy }
    stop_grace_period: 15s
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    healthcheck: { test: [CMD-SHELL, redis-cli ping | grep PONG], interval: 2s, retries: 30 }
    restart: unless-stopped

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: speed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, speed], interval: 2s, retries: 30 }
    restart: unless-stopped

  proxy:
    image: caddy:2-alpine
    environment:
      SPEED_DOMAIN: ${SPEED_DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    networks:
      default: { ipv4_address: 172.29.0.2 }
    restart: unless-stopped

networks:
  default:
    # Without it, Docker passes IPv6 visitors on from the gateway's address, and they share its limits.
    enable_ipv6: true
    ipam:
      config: [{ subnet: 172.29.0.0/24, ip_range: 172.29.0.128/25 }, { subnet: "fd00:5eed::/64" }]

volumes: { site: {}, redis: {}, postgres: {}, certificates: {} }
