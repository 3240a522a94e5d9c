# Temporal's native core needs glibc, so this is not Alpine.
ARG BASE=node:24.18.0-trixie-slim

FROM ${BASE} AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM ${BASE}
# The core reads the system's roots to reach Temporal over TLS. Backups need the client of the server's major version.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates postgresql-client-17 \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli.js /usr/local/bin/countersign && install -d -o node -g node /data
USER node
ENV NODE_ENV=production \
  COUNTERSIGN_HOST=0.0.0.0 \
  COUNTERSIGN_DATA_DIR=/data \
  COUNTERSIGN_LOG_LEVEL=info \
  COUNTERSIGN_MONITOR_PORT=4703
EXPOSE 4700
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.COUNTERSIGN_MONITOR_PORT}/ready`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["api"]
