# Alert rules for `topo audit --format prometheus`, run once a day. List this file under rule_files.
groups:
  - name: topo
    rules:
      - alert: TopoDataMissing
        expr: topo_audit_missing_blocks > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} blocks or partitions cannot be read"

      - alert: TopoWritesRefused
        expr: topo_audit_below_min_isr_blocks > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} partitions are below min.insync.replicas and refuse writes"

      - alert: TopoReplicasAtRisk
        expr: topo_audit_mis_replicated_blocks + topo_audit_under_replicated_blocks > 0
        labels: { severity: warning }
        annotations:
          summary: "Blocks or partitions are mis-replicated or under-replicated; see topo repair"

      # Files that ask for one replica are lost with any rack, so they are left out.
      - alert: TopoRackFailureLosesData
        expr: topo_audit_domain_lost_blocks{kind="rack"} - topo_audit_domain_lost_single_replica_blocks > 0
        labels: { severity: warning }
        annotations:
          summary: "A failure of {{ $labels.domain }} would lose {{ $value }} blocks or partitions"

      # With three replicas on two zones this fires until a third zone is added.
      - alert: TopoRackFailureStopsWrites
        expr: topo_audit_domain_read_only_blocks{kind="rack"} > 0
        labels: { severity: warning }
        annotations:
          summary: "A failure of {{ $labels.domain }} would stop writes to {{ $value }} partitions"

      - alert: TopoDiskFull
        expr: topo_audit_full_disks > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} disks are nearly full; run topo audit to see which, and the cure"

      - alert: TopoUnverified
        expr: topo_audit_doubts > 0
        labels: { severity: warning }
        annotations:
          summary: "The audit cannot tell whether the cluster is healthy; run topo audit to see why"

      # A day, and two hours for fsck to run.
      - alert: TopoAuditStale
        expr: time() - topo_audit_listing_timestamp_seconds > 26 * 3600
        labels: { severity: warning }
        annotations:
          summary: "The last audit is of a listing more than 26 hours old"

      # The second part notices one cluster's metrics going while those of others stay.
      - alert: TopoAuditFailed
        expr: >-
          topo_audit_failed == 1
          or (max_over_time(topo_audit_ok[7d]) unless topo_audit_ok)
          or absent_over_time(topo_audit_ok[7d])
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "The audit has failed, or its metrics are gone"
