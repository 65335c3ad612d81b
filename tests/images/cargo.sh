#!/usr/bin/env bash
# Stands in for `cargo build --release` in the image test: it hands over programs that are already
# built, if the real cargo would have had their features and their sources.
set -euo pipefail

die() { echo "cargo stand-in: $*" >&2; exit 1; }

[[ "${*:1:3}" == 'build --release --locked' ]] || die "expected build --release --locked, not: $*"
shift 3
features='' programs=()
while (($#)); do
  case $1 in
    --features) features=$2 ;;
    --bin) programs+=("$2") ;;
    *) die "unknown flag $1" ;;
  esac
  shift 2
done

while read -r file; do
  [[ -f $file ]] || die "$file is not in the build context"
done </built/sources
for program in "${programs[@]}"; do
  [[ $program != mcp-websearch || $features == websearch ]] || die "$program needs --features websearch"
  install -D "/built/usr/local/bin/$program" "target/release/$program"
done
