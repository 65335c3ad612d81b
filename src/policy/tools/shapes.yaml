# What LibreChat's MCP client, the official TypeScript SDK, accepts. An optional field may be
# absent, but not null. tests/mcp/table.mjs compares this with the client itself.
$defs:
  text: &text {type: string}
  flag: &flag {type: boolean}
  number: &number {type: number}
  list: &list {type: array}
  object: &object {type: object}
  url: &url {type: string, format: url}
  texts: &texts {type: array, items: *text}
  # The client asks JavaScript's `typeof`, to which a list is an object too.
  loose: &loose {type: [object, array]}
  looseMap: &looseMap {type: object, additionalProperties: *loose}
  subschema: &subschema {type: [object, boolean]}
  icons: &icons
    type: array
    items:
      type: object
      required: [src]
      properties: {src: *text, mimeType: *text, sizes: *texts, theme: {enum: [light, dark]}}
  objectSchema: &objectSchema
    type: object
    required: [type]
    properties: {type: {const: object}, properties: *looseMap, required: *texts}

  initialize:
    type: object
    required: [protocolVersion, capabilities, serverInfo]
    properties:
      protocolVersion: *text
      instructions: *text
      serverInfo:
        type: object
        required: [name, version]
        properties: {name: *text, version: *text, title: *text, description: *text, websiteUrl: *text, icons: *icons}
      capabilities:
        type: object
        properties:
          experimental: *looseMap
          extensions: *looseMap
          logging: *loose
          completions: *loose
          prompts: {type: object, properties: {listChanged: *flag}}
          resources: {type: object, properties: {listChanged: *flag, subscribe: *flag}}
          tools: {type: object, properties: {listChanged: *flag}}
          tasks:
            type: object
            properties:
              list: *loose
              cancel: *loose
              requests: {type: object, properties: {tools: {type: object, properties: {call: *loose}}}}

  tool:
    type: object
    required: [name, inputSchema]
    properties:
      name: *text
      title: *text
      description: *text
      icons: *icons
      inputSchema: *objectSchema
      outputSchema: *objectSchema
      annotations:
        type: object
        properties: {title: *text, readOnlyHint: *flag, destructiveHint: *flag, idempotentHint: *flag, openWorldHint: *flag}
      execution: {type: object, properties: {taskSupport: {enum: [required, optional, forbidden]}}}
      _meta: *object

  # One level of an output schema. The client's Ajv checks no more than this while it compiles one.
  ajvKeywords:
    dependentRequired: {nullable: [type]}
    properties:
      id: false
      $ref: *text
      type:
        type: [string, array]
        if: *list
        then: {items: &typeName {enum: [string, number, integer, boolean, "null", object, array]}}
        else: *typeName
      nullable: *flag
      enum: {type: array, minItems: 1}
      format: *text
      pattern: *text
      minimum: *number
      maximum: *number
      exclusiveMinimum: *number
      exclusiveMaximum: *number
      multipleOf: *number
      minLength: *number
      maxLength: *number
      minItems: *number
      maxItems: *number
      minProperties: *number
      maxProperties: *number
      uniqueItems: *flag
      required: *list
      allOf: *list
      anyOf: *list
      oneOf: *list
      properties: *object
      patternProperties: *object
      dependencies: *object
      items: {type: [object, array, boolean]}
      additionalItems: *subschema
      additionalProperties: *subschema
      contains: *subschema
      propertyNames: *subschema
      not: *subschema
      if: *subschema
      then: *subschema
      else: *subschema

  resourceMetadata:
    type: object
    required: [resource]
    properties:
      resource: *url
      authorization_servers: {type: array, items: *url}
      jwks_uri: *url
      resource_policy_uri: *url
      resource_tos_uri: *url
      resource_name: *text
      resource_documentation: *text
      scopes_supported: *texts
      bearer_methods_supported: *texts
      resource_signing_alg_values_supported: *texts
      authorization_details_types_supported: *texts
      dpop_signing_alg_values_supported: *texts
      tls_client_certificate_bound_access_tokens: *flag
      dpop_bound_access_tokens_required: *flag

  providerMetadata:
    type: object
    required: [issuer, authorization_endpoint, token_endpoint, response_types_supported]
    properties:
      issuer: *text
      authorization_endpoint: *url
      token_endpoint: *url
      registration_endpoint: *url
      scopes_supported: *texts
      response_types_supported: *texts
      response_modes_supported: *texts
      grant_types_supported: *texts
      code_challenge_methods_supported: *texts
      token_endpoint_auth_methods_supported: *texts
      token_endpoint_auth_signing_alg_values_supported: *texts
      client_id_metadata_document_supported: *flag

  oauthMetadata:
    $ref: "#/$defs/providerMetadata"
    properties:
      service_documentation: *url
      revocation_endpoint: *url
      introspection_endpoint: *text
    patternProperties:
      "^(revocation|introspection)_endpoint_auth_(methods|signing_alg_values)_supported$": *texts

  openIdMetadata:
    $ref: "#/$defs/providerMetadata"
    required: [jwks_uri, subject_types_supported, id_token_signing_alg_values_supported]
    properties:
      jwks_uri: *url
      userinfo_endpoint: *url
      op_policy_uri: *url
      op_tos_uri: *url
      service_documentation: *url
      require_request_uri_registration: *flag
    patternProperties:
      "^(id_token|userinfo|request_object)_(signing_alg|encryption_alg|encryption_enc)_values_supported$": *texts
      "^(acr_values|subject_types|display_values|claim_types|claims|claims_locales|ui_locales)_supported$": *texts
      "^(claims|request|request_uri)_parameter_supported$": *flag
