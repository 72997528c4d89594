# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series: [{ series: 'questline_queue_age_seconds{pack="p",skill="s"}', values: 0x9 700x20 }]
    alert_rule_test:
      - { alertname: QuestlineQueueStalled, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineQueueStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, pack: p, skill: s }
            exp_annotations: { summary: "Steps have waited over ten minutes. Check that workers serve the skill." }
  - interval: 1m
    input_series: [{ series: 'questline_dead_letters_total', values: 0x14 1x15 }]
    alert_rule_test:
      - { alertname: QuestlineDeadLetters, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineDeadLetters
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Steps failed for good. See `questline runs list --dead`." }
  - interval: 1m
    input_series: [{ series: 'questline_missing_runs_total', values: 0x14 1x15 }]
    alert_rule_test:
      - { alertname: QuestlineRunStateMissing, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineRunStateMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Redis lost runs. Check its AOF and eviction settings." }
  - interval: 1m
    input_series: [{ series: 'questline_gate_failures_total{pack="p",gate="U1"}', values: 0x14 1x15 }]
    alert_rule_test:
      - { alertname: QuestlineGatesFailing, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineGatesFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, pack: p, gate: U1 }
            exp_annotations: { summary: "Reports are failing a quality gate." }
  - interval: 1m
    input_series: [{ series: 'questline_crawl_failing{source="a"}', values: 0x7 1x22 }]
    alert_rule_test:
      - { alertname: QuestlineCrawlFailing, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineCrawlFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, source: a }
            exp_annotations: { summary: "A source's last crawl failed. See `questline crawler --status`." }
  - interval: 1m
    input_series: [{ series: 'questline_dropped_spans_total', values: 0x14 9x15 }]
    alert_rule_test:
      - { alertname: QuestlineSpansDropped, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineSpansDropped
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "Traces are incomplete. Check the collector." }
  - interval: 1m
    input_series: [{ series: 'questline_active_runs', values: 1x8 stale }]
    alert_rule_test:
      - { alertname: QuestlineNoRouter, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineNoRouter
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "No router is being scraped." }
  - interval: 1m
    input_series: [{ series: 'questline_storage_full{store="Redis"}', values: 0x6 1x22 }]
    alert_rule_test:
      - { alertname: QuestlineStorageFull, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineStorageFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical, store: Redis }
            exp_annotations: { summary: "New runs and uploads are refused. `questline doctor` names the limit." }
  - interval: 1m
    input_series: [{ series: 'questline_storage_used_ratio{store="NATS"}', values: 0.6x7 0.75x22 }]
    alert_rule_test:
      - { alertname: QuestlineStorageFilling, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineStorageFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, store: NATS }
            exp_annotations: { summary: "A store is over 70% full. Delete data or raise its limit." }
  - interval: 1m
    input_series: [{ series: 'questline_writable', values: 1x6 0x22 }]
    alert_rule_test:
      - { alertname: QuestlineCannotWrite, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineCannotWrite
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "A router cannot write to NATS, Redis or the blob store. Its /readyz says which." }
  - interval: 1m
    input_series: [{ series: 'questline_titles_overdue_seconds', values: 600x7 7300x22 }]
    alert_rule_test:
      - { alertname: QuestlineTitlesOverdue, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineTitlesOverdue
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A title has been due for over two hours. Add workers or routers." }
  - interval: 1m
    input_series: [{ series: 'questline_alert_send_failures_total', values: 0x9 1x20 }]
    alert_rule_test:
      - { alertname: QuestlineAlertsNotSent, eval_time: 7m, exp_alerts: [] }
      - alertname: QuestlineAlertsNotSent
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "A title's alert could not be sent. `questline titles list` says why." }
