#!/usr/bin/env bash
# Copies the chart into DIR with the webhook registered as 0.2.0 registers it: at /validate alone,
# and with a match condition called spec-changed.
#
#   public-path-chart.sh DIR
set -euo pipefail
chart=$(dirname "$0")/../../manifests/chart

cp -R "$chart/." "$1"
rm "$1/templates/private-webhook.yaml"
sed 's/name: spec-differs/name: spec-changed/' "$chart/templates/webhooks.yaml" >"$1/templates/webhooks.yaml"
