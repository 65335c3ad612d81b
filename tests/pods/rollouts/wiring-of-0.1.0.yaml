# The fields that release 0.1.0 applied to a Deployment, for one server with one header.
apiVersion: apps/v1
kind: Deployment
metadata: {name: chat}
spec:
  template:
    metadata:
      annotations:
        core.navique.com/config-checksum: "$CHECKSUM"
    spec:
      containers:
        - name: librechat
          env:
            - {name: CONFIG_PATH, value: /etc/mcp-gate/librechat.yaml}
            - name: $VARIABLE
              valueFrom:
                secretKeyRef: {name: chat-mcp-env, key: $VARIABLE, optional: true}
          volumeMounts:
            - {name: mcp-gate-config, mountPath: /etc/mcp-gate, readOnly: true}
      volumes:
        - name: mcp-gate-config
          configMap: {name: chat-librechat}
