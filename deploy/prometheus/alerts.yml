groups:
  - name: shoutan
    rules:
      - alert: QueueStuck
        expr: max by (subject) (min_over_time(shoutan_jobs_waiting[5m])) > 0
        for: 1m
        annotations:
          summary: "{{ $labels.subject }} has not been empty for five minutes. Read its worker's log, or add a replica."
      - alert: ServiceDown
        # A worker that is down reports no queue, and under DNS discovery it is not even a target.
        expr: count(max by (service) (up{job="shoutan"}) == 1) < 8 or absent(up{job="shoutan"} == 1)
        for: 1m
        annotations:
          summary: Not all eight services answer. `shoutan doctor` names those that do not.
      - alert: DeadJobs
        expr: sum by (subject) (increase(shoutan_job_attempts_total{outcome=~"failed|malformed"}[15m])) > 0
        annotations:
          summary: "Jobs on {{ $labels.subject }} failed for good. GET /api/admin/failed-jobs says why."
      - alert: BudgetNearlySpent
        expr: max(shoutan_spent_today_yuan) > 0.8 * max(shoutan_daily_budget_yuan)
        annotations:
          summary: Four fifths of today's model budget are spent.
      - alert: TextNotChecked
        expr: sum by (reason) (increase(shoutan_moderated_texts_total{verdict="not_checked"}[10m])) > 0
        annotations:
          summary: "Text went through without WeChat's check: {{ $labels.reason }}."
      - alert: LedgerMismatch
        expr: max(shoutan_ledger_mismatches) > 0
        annotations:
          summary: A balance differs from its ledger. Billing's log names the users.
