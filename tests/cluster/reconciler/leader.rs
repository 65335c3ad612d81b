use super::*;

#[test]
fn one_replica_leads_and_the_other_takes_over_when_it_dies() {
    const STANDBY: &str = "mcp-reconciler.2";
    let cluster =
        Cluster::start_with(&[("STACK_DAEMONS", RECONCILER), ("MCP_GATE_LEASE_DURATION", "9s")]);
    let team = cluster.namespace();
    team.apply(server("docs", json!({})));
    await_server(&team, "docs", "Ready", "Ready");
    cluster.start_daemon(STANDBY, &[]);
    team.apply(chat_ui(&["docs"], json!({})));
    await_wiring(&team, &["wired"]);
    assert_eq!(cluster.metric(RECONCILER, "mcp_gate_leader", &[]), 1.0);
    assert_eq!(cluster.metric(STANDBY, "mcp_gate_leader", &[]), 0.0);
    assert_eq!(cluster.try_metric(STANDBY, "mcp_gate_reconciliations_total", &[]), None);
    assert!(cluster.metric(RECONCILER, "mcp_gate_reconciliations_total", &[]) > 0.0);

    cluster.kill_daemon(RECONCILER);
    team.apply(server("wiki", json!({})));
    team.apply(chat_ui(&["docs", "wiki"], json!({})));
    await_wiring(&team, &["wired", "wired"]);
    assert_eq!(cluster.metric(STANDBY, "mcp_gate_leader", &[]), 1.0);
}
