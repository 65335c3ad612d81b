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
                    toolRules:
                      description: Set to true to apply the servers' `tools.deny` and `tools.ask`. They turn on LibreChat's tool approval, which ends eager tool execution and background subagents in every chat. Otherwise a server that has such rules is left out.
                      type: boolean
                  type: object
                mcpRefs:
                  description: The MCPServers to wire, from the same namespace. If two have the same server name, the earlier one wins.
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
                  description: Says that LibreChat's OpenID login is set up, which on-behalf-of servers need.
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
                conditions:
                  description: "`ConfigRendered`: the ConfigMap is current. `MCPWired`: it holds every listed server. `DeploymentWired`: the Deployment uses it."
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
                servers:
                  description: One entry for each of `spec.mcpRefs`.
                  items:
                    properties:
                      message:
                        description: Why it is not wired, and what to do next.
                        type: string
                      name:
                        description: The MCPServer's name.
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
                        description: Whether the rendered config holds it.
                        type: boolean
                    required:
                      - name
                      - wired
                    type: object
                  type: array
              type: object
              x-kubernetes-preserve-unknown-fields: true
          required:
            - spec
          title: ChatUi
          type: object
      served: true
      storage: true
      subresources:
        status: {}
