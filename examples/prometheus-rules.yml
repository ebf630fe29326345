# Alert rules for workers that Prometheus scrapes as the job "owed". docs/monitoring.md describes the metrics.
# Every worker reports the whole store, so the rules take the highest value and never a sum.
groups:
  - name: owed
    rules:
      - alert: OwedHasNoWorker
        expr: absent(up{job="owed"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker answers.

      - alert: OwedHasStopped
        expr: owed_working == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} finds that work has stopped. `owed check` says why."

      - alert: OwedRailIsDown
        expr: max by (rail, state) (owed_rail_state{state!="ready"}) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.rail }} rail is {{ $labels.state }}."

      - alert: OwedRowsAreLate
        expr: max by (list) (owed_late_rows{lane="open"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Late rows on the {{ $labels.list }} list: {{ $value }}."

      - alert: OwedCasesAreForgotten
        expr: max by (list) (owed_lateness_seconds{lane="case"}) > 7 * 86400
        labels: { severity: warning }
        annotations:
          summary: "A case on the {{ $labels.list }} list is {{ $value | humanizeDuration }} past its deadline."

      - alert: OwedIsStillPaused
        expr: max by (automation) (owed_automation_state{state="paused"}) == 1
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.automation }} automation has been paused for a day."
