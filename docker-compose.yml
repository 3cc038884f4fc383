# Playhead on one host: `docker compose up --detach --wait`. See docs/deployment/compose.md.
# Settings go in a file called .env, beside this one. Nothing here needs editing.
name: playhead

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

x-image: &image
  <<: *confined
  image: playhead:local
  # It is built here. A registry's image of that name would be a stranger's.
  pull_policy: never

x-playhead: &playhead
  <<: *image
  env_file:
    - {path: .env, required: false}
  environment:
    PLAYHEAD_PUBLIC_URL: ${PLAYHEAD_PUBLIC_URL:-http://127.0.0.1:${PUBLISH_HTTP_PORT:-4318}}
    PLAYHEAD_ROOT_KEY_FILE: /secrets/playhead/root.key
    PLAYHEAD_DATABASE_URL: postgresql://playhead@postgres:5432/playhead
    PLAYHEAD_DATABASE_PASSWORD_FILE: /secrets/playhead/postgres-password
    PLAYHEAD_REDIS_URL: redis://redis:6379/0
    PLAYHEAD_REDIS_PASSWORD_FILE: /secrets/playhead/redis-password
    PLAYHEAD_S3_BUCKET: playhead
    PLAYHEAD_S3_ENDPOINT_URL: http://seaweedfs:8333
    PLAYHEAD_METRICS_ADDRESS: 0.0.0.0:9464
    AWS_SHARED_CREDENTIALS_FILE: /secrets/playhead/aws-credentials
    AWS_DEFAULT_REGION: us-east-1
    AWS_EC2_METADATA_DISABLED: "true"
    # Docker hands its own proxy settings to every container.
    no_proxy: seaweedfs,${no_proxy:-}
  volumes: ["playhead-secrets:/secrets/playhead:ro"]
  tmpfs: [/tmp]
  networks: [default, stores]

x-role: &role
  <<: *playhead
  restart: unless-stopped
  stop_grace_period: 45s
  depends_on:
    migrate: {condition: service_completed_successfully}
    bucket: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client; c = http.client.HTTPConnection("127.0.0.1:9464"); c.request("GET", "/readyz");
        r = c.getresponse(); print(r.read().decode()); raise SystemExit(r.status != 200)
    interval: 10s
    timeout: 10s
    start_period: 5m

x-store: &store
  <<: *confined
  restart: unless-stopped
  networks: [stores]
  depends_on:
    secrets: {condition: service_completed_successfully}

services:
  server:
    <<: *role
    command: [playhead, serve, --no-migrate, --host=0.0.0.0, --port=4318, --grpc-port=4317]
    ports:
      - ${PUBLISH_ADDRESS:-127.0.0.1}:${PUBLISH_HTTP_PORT:-4318}:4318
      - ${PUBLISH_ADDRESS:-127.0.0.1}:${PUBLISH_GRPC_PORT:-4317}:4317

  worker:
    <<: *role
    command: [playhead, worker]

  scheduler:
    <<: *role
    command: [playhead, scheduler]

  # These three run at each `up`, do what is missing, and exit.

  secrets:
    <<: *image
    # Only one service builds it: several builds at once would race for the tag.
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [playhead, admin, make-secrets, /secrets]
    network_mode: none
    volumes:
      - playhead-secrets:/secrets/playhead
      - postgres-secrets:/secrets/postgres
      - redis-secrets:/secrets/redis
      - seaweedfs-secrets:/secrets/seaweedfs

  migrate:
    <<: *playhead
    command: [playhead, migrate]
    depends_on:
      postgres: {condition: service_healthy}

  bucket:
    <<: *playhead
    command: [playhead, admin, create-bucket, --timeout=60]
    depends_on:
      seaweedfs: {condition: service_healthy}

  postgres:
    <<: *store
    # Another major version cannot open this one's data: back up and restore to change it.
    image: postgres:17.10-trixie
    user: postgres
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB]
    environment:
      POSTGRES_USER: playhead
      POSTGRES_PASSWORD_FILE: /secrets/postgres/password
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes:
      - postgres-secrets:/secrets/postgres:ro
      - postgres-data:/var/lib/postgresql/data
    tmpfs: [/tmp, /var/run/postgresql]
    shm_size: 256m
    stop_grace_period: 1m
    healthcheck:
      # Over TCP: while the image sets a new database up, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=playhead]
      interval: 5s
      timeout: 5s
      start_period: 5m

  redis:
    <<: *store
    image: redis:7.2.14-bookworm
    user: redis
    # It carries only the names of jobs, so it keeps nothing.
    command: [redis-server, /secrets/redis/redis.conf, --bind, 0.0.0.0, --port, "6379", --save, ""]
    volumes: ["redis-secrets:/secrets/redis:ro"]
    tmpfs: [/data]
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH="$$(cat /secrets/redis/password)" redis-cli -p 6379 ping | grep -qx PONG']
      interval: 5s
      timeout: 5s
      start_period: 1m

  seaweedfs:
    <<: *store
    image: chrislusf/seaweedfs:4.18
    user: seaweed
    # The image's own script would set aside gigabytes of disk for an empty bucket.
    entrypoint: [weed]
    command:
      - -logtostderr=true
      - server
      - -dir=/data
      # The master, the volume server and the filer ask for no password, so they stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.peers=none
      - -master.volumeSizeLimitMB=1024
      - -volume.max=10000
      - -volume.preStopSeconds=1
      - -filer.localSocket=/tmp/filer.sock
      - -s3
      - -s3.config=/secrets/seaweedfs/s3.json
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -s3.localSocket=/tmp/s3.sock
    volumes:
      - seaweedfs-secrets:/secrets/seaweedfs:ro
      - seaweedfs-data:/data
    tmpfs: [/tmp]
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      timeout: 5s
      start_period: 5m

networks:
  # No route leads out of it.
  stores: {internal: true}

volumes:
  playhead-secrets:
  postgres-secrets:
  redis-secrets:
  seaweedfs-secrets:
  postgres-data:
  seaweedfs-data:
