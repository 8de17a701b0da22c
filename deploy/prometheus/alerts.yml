groups:
  - name: shoutan
    rules:
      - alert: QueueStuck
        expr: max by (subject) (shoutan_jobs_waiting) > 0
        for: 5m
        annotations:
          summary: "{{ $labels.subject }} has not been empty for five minutes. Read its worker's log, or add a replica."
      - alert: ServiceDown
        # A worker that is down reports no queue, and under DNS discovery it is not even a target.
        expr: count(max by (service) (up{job="shoutan"}) == 1) < 8 or absent(up{job="shoutan"} == 1)
        for: 1m
        annotations:
          summary: Not all eight services answer. `shoutan doctor` names those that do not.
      - alert: RequestsFailing
        expr: |
          sum(rate(shoutan_http_seconds_count{status=~"5.."}[2m])) / sum(rate(shoutan_http_seconds_count[2m])) > 0.1
        for: 3m
        annotations:
          summary: Over a tenth of requests fail. A server is down, which `shoutan doctor` names, or the load is too high.
      - alert: ModelFailing
        expr: |
          sum by (model) (rate(shoutan_model_calls_total{outcome=~"key_rejected|out_of_credit|down|deadline|error"}[10m]))
            / sum by (model) (rate(shoutan_model_calls_total[10m])) > 0.5
        for: 3m
        annotations:
          summary: "Most calls to {{ $labels.model }} fail. `shoutan doctor` says why."
      - alert: DeadJobs
        expr: sum by (subject) (increase(shoutan_job_attempts_total{outcome=~"failed|malformed"}[15m])) > 0
        annotations:
          summary: "Jobs on {{ $labels.subject }} failed for good. GET /api/admin/failed-jobs, or the log, says why."
      - alert: BudgetNearlySpent
        expr: max(shoutan_spent_today_yuan) > 0.8 * max(shoutan_daily_budget_yuan)
        annotations:
          summary: Four fifths of today's model budget are spent.
      - alert: TextNotChecked
        # A counter with new labels is born above zero, and increase() cannot see that first step.
        expr: |
          sum by (reason) (
            (shoutan_moderated_texts_total{verdict="not_checked"} unless shoutan_moderated_texts_total offset 10m)
            or increase(shoutan_moderated_texts_total{verdict="not_checked"}[10m])
          ) > 0
        annotations:
          summary: "Text went through without WeChat's check: {{ $labels.reason }}."
      - alert: LedgerMismatch
        expr: max(shoutan_ledger_mismatches) > 0
        annotations:
          summary: A balance differs from its ledger. Billing's log names the users.
