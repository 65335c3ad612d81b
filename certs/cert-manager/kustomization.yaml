# manifests/base, with its certificate from cert-manager: `kubectl apply -k certs/cert-manager`.
# With Helm, certificates.provider=cert-manager gives the same objects.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../manifests/base
  - certificates.yaml
patches:
  - target: {kind: Deployment, name: mcp-webhook}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/args
        value: [--log-level=info, --tls-cert=/etc/mcp-gate/tls/tls.crt, --tls-key=/etc/mcp-gate/tls/tls.key]
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts
        value: [{name: tls, mountPath: /etc/mcp-gate/tls, readOnly: true}]
      - op: add
        path: /spec/template/spec/volumes
        value: [{name: tls, secret: {secretName: mcp-webhook-tls}}]
  - target: {group: admissionregistration.k8s.io, name: "mcp-gate|mcp-gate-private"}
    patch: |
      - op: add
        path: /metadata/annotations
        value: {cert-manager.io/inject-ca-from: navique-system/mcp-webhook}
  # The webhook keeps no CA of its own, so it loses the rights that only this needs.
  - target: {kind: ClusterRole, name: mcp-webhook}
    patch: |
      - {op: test, path: /rules/5/resources, value: [mutatingwebhookconfigurations]}
      - {op: remove, path: /rules/5}
  - target: {kind: Role, name: mcp-webhook}
    patch: |
      - {op: remove, path: /rules/3}
      - {op: remove, path: /rules/2}
