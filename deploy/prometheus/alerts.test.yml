# For `promtool test rules`. Each alert is quiet at first and then fires; a sample is a minute.
rule_files: [alerts.yml]
tests:
  - name: a queue that drains is not stuck
    interval: 1m
    input_series:
      - { series: 'shoutan_jobs_waiting{subject="jobs.chat"}', values: 9 9 9 0 9 9 9 0 9 9 }
      - { series: 'shoutan_jobs_waiting{subject="jobs.ocr"}', values: 0 1+0x9 }
    promql_expr_test:
      - { eval_time: 5m, expr: &queue 'count by (subject) (ALERTS{alertname="QueueStuck", alertstate="firing"})' }
      - { eval_time: 9m, expr: *queue, exp_samples: [{ labels: '{subject="jobs.ocr"}', value: 1 }] }

  - name: a service is down once its last replica is
    interval: 1m
    input_series:
      - { series: 'up{job="shoutan", service="gateway"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="extract"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="ocr"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="compress"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="billing"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="tutor"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="notify"}', values: 1+0x9 }
      - { series: 'up{job="shoutan", service="chat", instance="a"}', values: 0+0x9 }
      - { series: 'up{job="shoutan", service="chat", instance="b"}', values: 1+0x4 stale }
    promql_expr_test:
      - { eval_time: 4m, expr: &down 'count(ALERTS{alertname="ServiceDown", alertstate="firing"})' }
      - { eval_time: 7m, expr: *down, exp_samples: &fires [{ value: 1 }] }

  - name: nothing is scraped at all
    interval: 1m
    promql_expr_test:
      - { eval_time: 2m, expr: *down, exp_samples: *fires }

  - name: a restart wakes nobody, but an outage does
    interval: 1m
    input_series:
      - { series: 'shoutan_http_seconds_count{status="200"}', values: 0+100x10 1000+0x10 }
      - { series: 'shoutan_http_seconds_count{status="503"}', values: 0 0 50+0x8 150+100x10 }
    promql_expr_test:
      - { eval_time: 5m, expr: &failing 'count(ALERTS{alertname="RequestsFailing", alertstate="firing"})' }
      - { eval_time: 15m, expr: *failing, exp_samples: *fires }

  - name: the model's account runs dry
    interval: 1m
    input_series:
      - { series: 'shoutan_model_calls_total{model="m", outcome="ok"}', values: 0+10x10 100+0x15 }
      - { series: 'shoutan_model_calls_total{model="m", outcome="out_of_credit"}', values: 0+1x10 20+10x15 }
    promql_expr_test:
      - { eval_time: 10m, expr: &model 'count(ALERTS{alertname="ModelFailing", alertstate="firing"})' }
      - { eval_time: 22m, expr: *model, exp_samples: *fires }

  - name: a user's bad file is not a dead job
    interval: 1m
    input_series:
      - { series: 'shoutan_job_attempts_total{subject="jobs.import", outcome="refused"}', values: 0+5x30 }
      - { series: 'shoutan_job_attempts_total{subject="jobs.import", outcome="failed"}', values: 0+0x4 1+0x25 }
    promql_expr_test:
      - { eval_time: 4m, expr: &dead 'count(ALERTS{alertname="DeadJobs", alertstate="firing"})' }
      - { eval_time: 5m, expr: *dead, exp_samples: *fires }
      - { eval_time: 25m, expr: *dead }

  - name: the budget, and the ledger
    interval: 1m
    input_series:
      - { series: shoutan_daily_budget_yuan, values: 100 100 }
      - { series: shoutan_spent_today_yuan, values: 79 81 }
      - { series: shoutan_ledger_mismatches, values: 0 1 }
    promql_expr_test:
      - { eval_time: 0m, expr: &books 'count(ALERTS{alertname=~"BudgetNearlySpent|LedgerMismatch", alertstate="firing"})' }
      - { eval_time: 1m, expr: *books, exp_samples: [{ value: 2 }] }

  - name: the very first unchecked text counts, and so does the next
    interval: 1m
    input_series:
      - { series: 'shoutan_moderated_texts_total{verdict="pass"}', values: 1+9x30 }
      - { series: 'shoutan_moderated_texts_total{verdict="not_checked", reason="slow"}', values: _ _ 1+0x20 2+0x5 }
    promql_expr_test:
      - { eval_time: 1m, expr: &unchecked 'count(ALERTS{alertname="TextNotChecked", alertstate="firing"})' }
      - { eval_time: 3m, expr: *unchecked, exp_samples: *fires }
      - { eval_time: 20m, expr: *unchecked }
      - { eval_time: 24m, expr: *unchecked, exp_samples: *fires }
