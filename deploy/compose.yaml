# A rehearsal that needs no key: scripts stand in for the model, and no command runs.
#   docker compose -f deploy/compose.yaml up --build
# Then open http://127.0.0.1:8088/ui and sign in with the token `rehearsal`.
name: keryx-demo

x-keryx: &keryx
  build:
    context: ..
    dockerfile: deploy/Containerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  probe:
    <<: *keryx
    environment:
      HOOKPROBE_RUNTIME: replay
      HOOKPROBE_AUTO_DISTILL_MAX: "50"
      # Known to everyone, so the port is published on loopback only.
      HOOKPROBE_TOKEN: rehearsal
      HOOKPROBE_EVENT_SECRET: rehearsal-events
    ports: ["127.0.0.1:8088:8088"]
    volumes: ["state:/var/lib/keryx"]
    tmpfs: [/tmp]
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8088/healthz"]
      interval: 5s

  # Sends what Alertmanager would: one alert that is investigated, and one that is skipped.
  alerts:
    <<: *keryx
    depends_on:
      probe:
        condition: service_healthy
    entrypoint: [curl, --fail, --silent, --show-error]
    command:
      - http://probe:8088/hooks/alertmanager
      - --oauth2-bearer
      - rehearsal
      - --json
      - >-
          {"alerts": [
          {"labels": {"alertname": "DiskAlmostFull", "severity": "critical", "instance": "db-1"},
          "annotations": {"summary": "/var is at 94% on db-1"}},
          {"labels": {"alertname": "CertificateExpiresSoon", "severity": "warning"}}]}

volumes:
  state:
