# Series in promtool's notation, a sample each minute. A case replaces some of the healthy ones, or
# removes them with null, and lists all the alerts that fire at each time. Time starts at 0.
healthy:
  mcp_gate_certificate_expiry_timestamp_seconds{pod="w"}: 864000+0x60 # a third of 720h is left
  mcp_gate_certificate_expiry_timestamp_seconds{pod="starting"}: 0+0x60
  mcp_gate_admission_errors_total{reason="bad_request"}: 0+1x60
  apiserver_admission_webhook_rejection_count{name="validate.core.navique.com", error_type="no_error"}: 0+1x60
  apiserver_admission_webhook_rejection_count{name="other.example.com", error_type="calling_webhook_error"}: 0+1x60
  mcp_gate_leader{pod="a"}: 1+0x60
  mcp_gate_working{pod="a"}: 1+0x60
  mcp_gate_leader{pod="standby"}: 0+0x60
  mcp_gate_working{pod="standby"}: 0+0x60
  mcp_gate_chatui_ready{pod="a", chatui_namespace="chat", chatui="main"}: 1+0x10 0+0x5 1+0x50 # a rollout
  mcp_gate_rollbacks_total{pod="a", chatui_namespace="chat", chatui="main"}: 2+0x60
  mcp_gate_chatui_available{pod="a", chatui_namespace="chat", chatui="main"}: 1+0x10 0+0x2 1+0x50 # its only pod is recreated
  mcp_gate_chatui_conditions{pod="a", chatui_namespace="chat", chatui="main", type="RolledOut", reason="Complete"}: 1+0x60
  mcp_gate_server_conditions{type="Reachable", status="Unknown", server_namespace="a"}: 3+0x60
  mcp_gate_server_conditions{type="Reachable", status="False", server_namespace="a"}: 0+0x60
  mcp_gate_license_state{state="Valid"}: 1+0x60
  mcp_gate_license_state{state="Invalid"}: 0+0x60
  mcp_gate_license_expiry_timestamp_seconds{pod="a"}: 31536000+0x60
  mcp_gate_license_expiry_timestamp_seconds{pod="standby"}: 0+0x60

cases:
  - series: {}
    firing: {16m: [], 60m: []}

  # No license at all.
  - series:
      mcp_gate_license_state{state="Valid"}: 0+0x60
      mcp_gate_license_state{state="Community"}: 1+0x60
      mcp_gate_license_expiry_timestamp_seconds{pod="a"}: 0+0x60
    firing: {60m: []}

  - series:
      mcp_gate_certificate_expiry_timestamp_seconds{pod="w"}: null
    firing: {4m: [], 6m: ['{alertname="MCPGateWebhookDown"}']}

  - series:
      apiserver_admission_webhook_rejection_count{name="mutate.core.navique.com", error_type="calling_webhook_error"}: 0+1x60
    firing: {4m: [], 7m: ['{alertname="MCPGateWebhookFailing"}']}

  - series:
      apiserver_admission_webhook_fail_open_count{name="validate.core.navique.com"}: 0+1x60
    firing: {4m: [], 7m: ['{alertname="MCPGateWebhookFailing"}']}

  - series:
      mcp_gate_admission_errors_total{reason="access_review"}: 0+1x60
    firing: {9m: [], 12m: ['{alertname="MCPGateWebhookLookupsFailing", reason="access_review"}']}

  - series:
      mcp_gate_certificate_expiry_timestamp_seconds{pod="w"}: 648600+0x60
    firing: {14m: [], 17m: ['{alertname="MCPGateCertificateNotRenewed"}']}

  - series:
      mcp_gate_leader{pod="a"}: 0+0x60
    firing: {4m: [], 6m: ['{alertname="MCPGateNoLeader"}']}

  - series:
      mcp_gate_working{pod="a"}: 0+0x9 1+0x50
    firing: {4m: [], 6m: ['{alertname="MCPGateLeaderNotWorking"}'], 11m: []}

  - series:
      mcp_gate_chatui_available{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
    firing: {4m: [], 6m: ['{alertname="MCPGateChatDown", chatui_namespace="labs", chatui="main"}']}

  - series:
      mcp_gate_chatui_ready{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="Ready", reason="Failed"}: 1+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="RolledOut", reason="Failed"}: 1+0x60
    firing: {4m: [], 60m: ['{alertname="MCPGateRolloutFailed", chatui_namespace="labs", chatui="main"}']}

  # A change that only waits.
  - series:
      mcp_gate_chatui_ready{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="Ready", reason="Progressing"}: 1+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="RolledOut", reason="Progressing"}: 1+0x60
    firing: {60m: []}
  - series:
      mcp_gate_chatui_ready{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="Ready", reason="Deferred"}: 1+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="RolledOut", reason="Deferred"}: 1+0x60
    firing: {60m: []}
  - series:
      mcp_gate_chatui_ready{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="Ready", reason="Paused"}: 1+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="RolledOut", reason="Paused"}: 1+0x60
    firing: {60m: []}

  # Servers that somebody has chosen to leave out, or has yet to approve.
  - series:
      mcp_gate_unwired_references{pod="a", chatui_namespace="chat", chatui="main", server_namespace="a", reason="Blocked"}: 2+0x60
      mcp_gate_unwired_references{pod="a", chatui_namespace="chat", chatui="main", server_namespace="a", reason="Disabled"}: 2+0x60
      mcp_gate_unwired_references{pod="a", chatui_namespace="chat", chatui="main", server_namespace="a", reason="ApprovalRequired"}: 2+0x60
    firing: {60m: []}

  # A pause does not hide a fault, and a broken base config pages no team.
  - series:
      mcp_gate_chatui_ready{pod="a", chatui_namespace="labs", chatui="main"}: 0+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="Ready", reason="BaseConfigInvalid"}: 1+0x60
      mcp_gate_chatui_conditions{pod="a", chatui_namespace="labs", chatui="main", type="RolledOut", reason="Paused"}: 1+0x60
      mcp_gate_unwired_references{pod="a", chatui_namespace="labs", chatui="main", server_namespace="a", reason="ConfigNotRendered"}: 2+0x60
    firing:
      14m: []
      16m: &not-ready ['{alertname="MCPGateChatUINotReady", chatui_namespace="labs", chatui="main"}']
      60m: *not-ready

  - series:
      mcp_gate_rollbacks_total{pod="a", chatui_namespace="chat", chatui="main"}: 0+0x9 1+0x50
    firing:
      9m: []
      11m: ['{alertname="MCPGateRolledBack", chatui_namespace="chat", chatui="main"}']
      45m: []

  - series:
      mcp_gate_unwired_references{pod="a", chatui_namespace="chat", chatui="main", server_namespace="a", reason="Blocked"}: 2+0x60
      mcp_gate_unwired_references{pod="a", chatui_namespace="chat", chatui="main", server_namespace="b", reason="SecretNotFound"}: 2+0x60
    firing: {29m: [], 31m: ['{alertname="MCPGateServersUnwired", server_namespace="b"}']}

  - series:
      mcp_gate_server_conditions{type="Reachable", status="False", server_namespace="b"}: 1+0x60
    firing: {14m: [], 16m: ['{alertname="MCPGateServersUnreachable", server_namespace="b"}']}

  - series:
      mcp_gate_server_conditions{type="ToolsApproved", status="False", server_namespace="a"}: 1+0x60
      mcp_gate_server_conditions{type="ToolsUsable", status="False", server_namespace="b"}: 1+0x60
      mcp_gate_server_conditions{type="ToolRulesMatched", status="False", server_namespace="c"}: 1+0x60
    firing:
      1m:
        - '{alertname="MCPGateToolsNeedReview", server_namespace="a", type="ToolsApproved"}'
        - '{alertname="MCPGateToolsNeedReview", server_namespace="b", type="ToolsUsable"}'
        - '{alertname="MCPGateToolsNeedReview", server_namespace="c", type="ToolRulesMatched"}'

  - series:
      mcp_gate_license_expiry_timestamp_seconds{pod="a"}: 2592600+0x60
    firing: {9m: [], 11m: ['{alertname="MCPGateLicenseExpiring"}']}

  - series:
      mcp_gate_license_state{state="Grace"}: 1+0x60
      mcp_gate_license_expiry_timestamp_seconds{pod="a"}: 1+0x60
    firing: {4m: [], 6m: ['{alertname="MCPGateLicenseNotValid", state="Grace"}']}
