# Keeps LibreChat from the nodes, cloud metadata and other private addresses, whatever a name
# resolves to. Apply it in LibreChat's namespace, and add a peer for each private server, database
# or identity provider that it needs. Your network plugin must enforce NetworkPolicies.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: librechat-egress}
spec:
  # The official chart's label is <release>-librechat, or its fullnameOverride. A policy that selects
  # no pod does nothing, so check: kubectl get pods -l app.kubernetes.io/name=librechat-librechat
  podSelector:
    matchLabels: {app.kubernetes.io/name: librechat-librechat}
  policyTypes: [Egress]
  egress:
    # DNS at any address, because NodeLocal DNS and a cloud's resolver are not pods. To narrow it,
    # add `to` with the nameserver of a pod's /etc/resolv.conf, and the DNS pods behind it.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    # OpenShift's DNS pods listen on another port.
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: openshift-dns}
      ports: [{port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
    # Its own namespace, the catalog, and the namespaces that the ChatUI's allowedServers admits.
    - to:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: navique-mcp-system}
        - namespaceSelector:
            matchLabels: {chat: "yes"}
    # Public HTTPS. If your pods or nodes have public addresses, as is usual with IPv6, add their
    # ranges to `except`.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 443, protocol: TCP}]
