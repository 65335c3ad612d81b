#!/usr/bin/env bash
# Packages a release into DIR: the plugin's archive, the chart, a krew manifest and SHA256SUMS.
# Needs helm on PATH.
#
#   dist.sh PLUGIN DIR URL    PLUGIN is a kubectl-mcp for this machine; DIR will be served at URL
#
# Archives that other machines have made are listed too, if they are in DIR.
set -euo pipefail
(($# == 3)) || { echo "usage: dist.sh PLUGIN DIR URL" >&2; exit 2; }
plugin=$1 dir=$2 url=${3%/}
repo=$(dirname "$0")/..

version=$("$plugin" --version)
version=${version##* }
os=$(uname -s | tr '[:upper:]' '[:lower:]')
arch=$(uname -m | sed -e s/x86_64/amd64/ -e s/aarch64/arm64/)

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$dir"
install -m 755 "$plugin" "$work/kubectl-mcp"
install -m 644 "$repo/LICENSE" "$work"
tar -C "$work" -czf "$dir/kubectl-mcp_${version}_${os}_$arch.tar.gz" kubectl-mcp LICENSE
helm package "$repo/manifests/chart" --destination "$dir" >/dev/null

cd "$dir"
archives=("kubectl-mcp_${version}"_*.tar.gz)
checksum() { openssl dgst -sha256 -r "$1" | cut -d' ' -f1; }
{
  cat <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: mcp
spec:
  version: v$version
  shortDescription: Check and manage MCP servers for LibreChat
  description: Lints, imports, probes and inspects the MCPServer and ChatUI resources of mcp-gate.
  platforms:
END
  for archive in "${archives[@]}"; do
    IFS=_ read -r _ _ os arch <<<"${archive%.tar.gz}"
    cat <<END
    - selector: {matchLabels: {os: $os, arch: $arch}}
      uri: '${url//\'/%27}/$archive'
      sha256: '$(checksum "$archive")'
      bin: kubectl-mcp
END
  done
} >mcp.yaml

for file in "${archives[@]}" "mcp-gate-$version.tgz" mcp.yaml; do
  sum=$(checksum "$file")
  echo "$sum  $file"
done >SHA256SUMS
