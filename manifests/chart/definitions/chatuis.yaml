# Generated from src/api by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: chatuis.core.navique.com
spec:
  group: core.navique.com
  names:
    kind: ChatUI
    plural: chatuis
    singular: chatui
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.wiredServers
          name: Servers
          type: string
        - jsonPath: .status.conditions[?(@.type=="RolledOut")].reason
          name: Rollout
          type: string
        - jsonPath: .status.conditions[?(@.type=="ConfigRendered")].status
          name: Rendered
          type: string
        - jsonPath: .status.conditions[?(@.type=="MCPWired")].status
          name: Wired
          type: string
        - jsonPath: .status.conditions[?(@.type=="DeploymentWired")].reason
          name: Deployment
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: ChatUI lists the MCPServers of one LibreChat. The operator renders them into the ConfigMap <name>-librechat and the Secret <name>-mcp-env.
          properties:
            spec:
              description: The servers to wire, and the LibreChat to wire them into. Other fields are kept and ignored.
              properties:
                allowedServers:
                  description: The namespaces whose MCPServers may attach themselves with `spec.chatUIRefs`. If several entries admit a namespace, it gets what each of them grants.
                  items:
                    description: Admits the servers of some namespaces. Set either `namespace` or `namespaceSelector`.
                    properties:
                      hosts:
                        description: In-cluster hosts that the servers may use outside their own namespace, such as `*.shared-tools.svc`.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 256
                        type: array
                      maxServers:
                        description: How many servers each namespace may attach. The newest are left out. Defaults to 20.
                        format: int64
                        type: integer
                      namespace:
                        description: One namespace, by name.
                        maxLength: 253
                        type: string
                      namespaceSelector:
                        description: Every namespace with these labels. Whoever can label a namespace can join, and `{}` admits all.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                            items:
                              description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                                - key
                                - operator
                              type: object
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels map is equivalent to an element of matchExpressions, whose key field is "key", the operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                      serverNames:
                        description: Server names that the namespace may use as they are. Any other becomes `<namespace>_<name>`. Only beside `namespace`.
                        items:
                          maxLength: 253
                          type: string
                        maxItems: 256
                        type: array
                    type: object
                  maxItems: 256
                  type: array
                ingress:
                  description: Where users reach LibreChat. The operator creates no Ingress.
                  properties:
                    host:
                      description: A DNS name with an optional port, served over HTTPS. Interactive OAuth redirects to it.
                      maxLength: 8192
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                librechat:
                  description: The rest of LibreChat's config, and the Deployment to hand the result to.
                  properties:
                    baseConfigRef:
                      description: A ConfigMap with your own librechat.yaml, less `mcpServers` and `mcpSettings`.
                      properties:
                        key:
                          description: The key that holds the file. Defaults to `librechat.yaml`.
                          maxLength: 253
                          type: string
                        name:
                          description: A ConfigMap in the same namespace.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    deploymentRef:
                      description: "An existing LibreChat Deployment to mount the config into. It must consent with the annotation `core.navique.com/chat-ui: <this ChatUI's name>`."
                      properties:
                        container:
                          description: LibreChat's container. May be omitted if the pod has only one.
                          maxLength: 253
                          type: string
                        name:
                          description: A Deployment in the same namespace.
                          maxLength: 253
                          type: string
                      required:
                        - name
                      type: object
                    extraAllowedOrigins:
                      description: More origins that LibreChat may reach, such as a private identity provider that it finds by discovery.
                      items:
                        maxLength: 8192
                        type: string
                      maxItems: 256
                      type: array
                    rollout:
                      description: How often the Deployment is restarted for changes, and when a change is rolled back.
                      properties:
                        minInterval:
                          description: The least time between two rollouts, such as `10m`. Without it, there are at most five in any ten minutes.
                          maxLength: 32
                          type: string
                        paused:
                          description: Set to true to keep the pods on their current revision, whatever changes.
                          type: boolean
                        timeout:
                          description: How long a new revision may go without an available pod before it is rolled back. Defaults to `5m`.
                          maxLength: 32
                          type: string
                      type: object
                    toolRules:
                      description: Set to true to apply the servers' `tools.deny` and `tools.ask`. They turn on LibreChat's tool approval, which ends eager tool execution and background subagents in every chat. Otherwise a server that has such rules is left out.
                      type: boolean
                  type: object
                mcpRefs:
                  description: The MCPServers to wire, from the same namespace. A server name stays with the server that holds it. Of two newcomers with the same name, the earlier one gets it.
                  items:
                    properties:
                      name:
                        description: The MCPServer's name.
                        maxLength: 253
                        type: string
                    required:
                      - name
                    type: object
                  maxItems: 4096
                  type: array
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-list-type: map
                sso:
                  description: Says that LibreChat's OpenID login is set up, which servers need that use a user's SSO token.
                  properties:
                    issuer:
                      description: The URL of the OpenID issuer.
                      maxLength: 8192
                      type: string
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              description: What was wired, and why the rest was not.
              properties:
                availableRevision:
                  description: The last revision that all pods ran, to which a rollback returns.
                  type: string
                conditions:
                  description: "`ConfigRendered`: the ConfigMap is current. `MCPWired`: it holds every listed server. `DeploymentWired`: the Deployment uses it. `RolledOut`: the pods run it. `Ready`: all of these hold, not counting attached servers."
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: Why, and what to do next.
                        type: string
                      observedGeneration:
                        description: The generation that was judged.
                        format: int64
                        type: integer
                      reason:
                        description: Why, as a stable name for programs.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: What the condition is about.
                        type: string
                    required:
                      - lastTransitionTime
                      - message
                      - reason
                      - status
                      - type
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                observedGeneration:
                  description: The generation that this status describes.
                  format: int64
                  type: integer
                revision:
                  description: The revision that the Deployment's pod template names.
                  type: string
                servers:
                  description: One entry for each of `spec.mcpRefs`, then one for each attached server that is allowed. If they would not fit in the object, some are left out.
                  items:
                    properties:
                      message:
                        description: Why it is not wired, and what to do next.
                        type: string
                      name:
                        description: The MCPServer's name.
                        type: string
                      namespace:
                        description: The MCPServer's namespace.
                        type: string
                      oauthCallbackURL:
                        description: The redirect URI to register with the OAuth provider.
                        type: string
                      reason:
                        description: Why it is not wired, as a stable name for programs.
                        type: string
                      serverName:
                        description: Its key under `mcpServers`.
                        type: string
                      wired:
                        description: Whether the config has the server as it is now declared.
                        type: boolean
                    required:
                      - name
                      - wired
                    type: object
                  type: array
                wiredServers:
                  description: How many servers are wired, of those that are listed or attached, such as `3/4`.
                  type: string
              type: object
              x-kubernetes-preserve-unknown-fields: true
              default:
                observedGeneration: -1
          required:
            - spec
          title: ChatUi
          type: object
      served: true
      storage: true
      subresources:
        status: {}
