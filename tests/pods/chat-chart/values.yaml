greeting: hello
image: toolbox:1
replicas: 1
# How long the stand-in takes to become ready.
startSeconds: 0
# Without it, `volumes:` and `volumeMounts:` are left bare, as in LibreChat's chart.
uploads: true
sidecar: false
readinessProbe: true
