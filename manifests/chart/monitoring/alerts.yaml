# A Prometheus rule file. With prometheusRule.enabled, the chart ships it as a PrometheusRule.
groups:
  - name: mcp-gate
    rules:
      - alert: MCPGateWebhookDown
        expr: absent(mcp_gate_certificate_expiry_timestamp_seconds > 0)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of the mcp-gate webhook is running with a certificate.
          description: Check the pods in navique-system, and that Prometheus scrapes them.

      # These are the API server's metrics. The second counts under failurePolicy Ignore.
      - alert: MCPGateWebhookFailing
        expr: >-
          sum(rate(apiserver_admission_webhook_rejection_count{name=~".+[.]core[.]navique[.]com", error_type="calling_webhook_error"}[5m])) > 0
          or sum(rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]core[.]navique[.]com"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The API server cannot call the mcp-gate webhook.
          description: Changes to MCPServers and ChatUIs fail, or go unchecked. Check the pods, and the firewall in front of webhook.port.

      - alert: MCPGateWebhookLookupsFailing
        expr: sum by (reason) (rate(mcp_gate_admission_errors_total{reason=~"access_review|server_lookup"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The mcp-gate webhook's calls to the API server fail ({{ $labels.reason }}).
          description: The webhook's log has the error.

      # A certificate is renewed when a third of its lifetime is left. The threshold is a quarter of
      # the default 720h, and the chart replaces it with a quarter of certificates.lifetime.
      - alert: MCPGateCertificateNotRenewed
        expr: min(mcp_gate_certificate_expiry_timestamp_seconds > 0) - time() < 180 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The mcp-gate webhook's certificate is overdue for renewal.
          description: Read the webhook's log, or with cert-manager the status of the Certificate mcp-webhook.

      - alert: MCPGateNoLeader
        expr: absent(mcp_gate_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of the mcp-gate reconciler is the leader.
          description: LibreChat keeps its servers, but changes wait. Check the pods in navique-system.

      - alert: MCPGateLeaderNotWorking
        expr: count(mcp_gate_leader == 1 and mcp_gate_working == 0) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The mcp-gate reconciler leads, but a watch is failing or has not synced.
          description: Statuses may be out of date. The leader's log says what it cannot read.

      - alert: MCPGateChatDown
        expr: max by (chatui_namespace, chatui) (mcp_gate_chatui_available) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: ChatUI {{ $labels.chatui_namespace }}/{{ $labels.chatui }} has no available pod.
          description: Users cannot chat. Run `kubectl mcp status`, and read the pods' logs and Events.

      - alert: MCPGateRolloutFailed
        expr: max by (chatui_namespace, chatui) (mcp_gate_chatui_conditions{type="RolledOut", reason="Failed"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: New pods of ChatUI {{ $labels.chatui_namespace }}/{{ $labels.chatui }} do not start, and no change is to blame.
          description: A blocked server stays in the old pods until they are replaced. Read the new pods' logs and Events.

      # A change that only waits is no fault, and a failed rollout has the alert above.
      - alert: MCPGateChatUINotReady
        expr: >-
          max by (chatui_namespace, chatui) (mcp_gate_chatui_ready) == 0
          unless on (chatui_namespace, chatui) mcp_gate_chatui_conditions{type="Ready", reason=~"Progressing|Deferred|Paused|Failed"}
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: ChatUI {{ $labels.chatui_namespace }}/{{ $labels.chatui }} is not Ready.
          description: Its Ready condition says why.

      - alert: MCPGateRolledBack
        expr: sum by (chatui_namespace, chatui) (increase(mcp_gate_rollbacks_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: ChatUI {{ $labels.chatui_namespace }}/{{ $labels.chatui }} was rolled back.
          description: Its RolledOut condition names the changes that are held back.

      # Route these three by server_namespace. ConfigNotRendered is the ChatUI's fault, not the team's.
      - alert: MCPGateServersUnwired
        expr: sum by (server_namespace) (mcp_gate_unwired_references{reason!~"Blocked|Disabled|ApprovalRequired|ConfigNotRendered"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: ChatUIs leave out {{ $value }} of the servers in namespace {{ $labels.server_namespace }}.
          description: Run `kubectl get mcp` there. Each server's Live condition says why.

      - alert: MCPGateServersUnreachable
        expr: max by (server_namespace) (mcp_gate_server_conditions{type="Reachable", status="False"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The condition Reachable is False on {{ $value }} of the MCPServers in namespace {{ $labels.server_namespace }}.
          description: Each server's Reachable condition says why.

      - alert: MCPGateToolsNeedReview
        expr: max by (server_namespace, type) (mcp_gate_server_conditions{type=~"ToolsUsable|ToolsApproved|ToolRulesMatched", status="False"}) > 0
        labels: {severity: warning}
        annotations:
          summary: The condition {{ $labels.type }} is False on {{ $value }} of the MCPServers in namespace {{ $labels.server_namespace }}.
          description: The condition names the tools.

      - alert: MCPGateLicenseExpiring
        expr: (max(mcp_gate_license_expiry_timestamp_seconds) - time() > 0) < 30 * 86400
        labels: {severity: warning}
        annotations:
          summary: The mcp-gate license expires within 30 days.
          description: Replace the Secret navique-system/navique-license.

      - alert: MCPGateLicenseNotValid
        expr: max by (state) (mcp_gate_license_state{state=~"Grace|Invalid"}) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The mcp-gate license is in the state {{ $labels.state }}.
          description: OAuth and catalog servers depend on it. The PlatformConfig's Licensed condition says what is wrong.
