# shellcheck shell=bash
# Stands in for LibreChat, whose image a test cluster cannot pull. Like LibreChat, it reads its config
# once, exits if that is bad, and starts without one if the file is missing.
config=$(cat "${CONFIG_PATH:-/app/librechat.yaml}")
[[ $config${GREETING:-} != *crash-the-pod* ]] || exit 1
[[ $config != *crash-later* ]] || { sleep 5; exit 1; }
[[ $config != *hang-the-pod* ]] || exec catatonit -P
sleep "${START_SECONDS:-0}"
exec catatonit -- openssl s_server -nocert -quiet -www -accept 3080
