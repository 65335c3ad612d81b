apiVersion: v2
name: mcp-gate
description: Checks MCP servers at admission and wires them into LibreChat
type: application
version: 0.3.0
appVersion: 0.3.0
# For matchConditions, admission policies and the sleep hook of the catalog's pods.
kubeVersion: ">=1.30.0-0"
