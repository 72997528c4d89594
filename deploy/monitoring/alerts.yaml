groups:
  - name: questline
    rules:
      - alert: QuestlineQueueStalled
        expr: max by (pack, skill) (questline_queue_age_seconds) > 600
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Steps have waited over ten minutes. Check that workers serve the skill." }
      - alert: QuestlineDeadLetters
        expr: sum(increase(questline_dead_letters_total[10m])) > 0
        labels: { severity: warning }
        annotations: { summary: "Steps failed for good. See `questline runs list --dead`." }
      - alert: QuestlineRunStateMissing
        expr: sum(increase(questline_missing_runs_total[10m])) > 0
        labels: { severity: warning }
        annotations: { summary: "Redis lost runs. Check its AOF and eviction settings." }
      - alert: QuestlineGatesFailing
        expr: sum by (pack, gate) (increase(questline_gate_failures_total[10m])) > 0
        labels: { severity: warning }
        annotations: { summary: "Reports are failing a quality gate." }
      - alert: QuestlineCrawlFailing
        expr: max by (source) (questline_crawl_failing) == 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "A source's last crawl failed. See `questline crawler --status`." }
      - alert: QuestlineSpansDropped
        expr: sum(increase(questline_dropped_spans_total[10m])) > 0
        labels: { severity: warning }
        annotations: { summary: "Traces are incomplete. Check the collector." }
      - alert: QuestlineNoRouter
        expr: absent(questline_active_runs)
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "No router is being scraped." }
      - alert: QuestlineStorageFull
        expr: max by (store) (questline_storage_full) == 1
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "New runs and uploads are refused. `questline doctor` names the limit." }
      - alert: QuestlineStorageFilling
        expr: max by (store) (questline_storage_used_ratio) > 0.7
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "A store is over 70% full. Delete data or raise its limit." }
      - alert: QuestlineCannotWrite
        expr: min(questline_writable) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "A router cannot write to NATS, Redis or the blob store. Its /readyz says which." }
      - alert: QuestlineTitlesOverdue
        expr: max(questline_titles_overdue_seconds) > 7200
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "A title has been due for over two hours. Add workers or routers." }
      - alert: QuestlineAlertsNotSent
        expr: sum(increase(questline_alert_send_failures_total[30m])) > 0
        labels: { severity: warning }
        annotations: { summary: "A title's alert could not be sent. `questline titles list` says why." }
