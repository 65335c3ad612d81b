# Argo CD health checks that follow the Ready condition of a ChatUI and an MCPServer. Something that
# does not exist yet is Progressing, since a sync may create it later.
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-health.yaml
data:
  resource.customizations.health.core.navique.com_ChatUI: |
    local status = obj.status or {}
    local ready
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then ready = condition end
    end
    if ready == nil or (ready.observedGeneration or status.observedGeneration) ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the reconciler"}
    end
    if ready.status == "True" then
      return {status = "Healthy", message = ready.message}
    end
    if ready.reason == "Paused" then
      return {status = "Suspended", message = ready.message}
    end

    local waits = {
      Progressing = true, Deferred = true, BaseConfigNotFound = true, DeploymentNotFound = true,
      ServerNotFound = true, SecretNotFound = true, CatalogDeploying = true,
    }
    local isWaiting = waits[ready.reason]
    if ready.reason == "ServersLeftOut" then
      -- Servers that attach themselves do not count towards Ready.
      local listed = {}
      for _, reference in ipairs(obj.spec.mcpRefs or {}) do listed[reference.name] = true end
      isWaiting = true
      for _, server in ipairs(status.servers or {}) do
        local isLocal = server.namespace == nil or server.namespace == obj.metadata.namespace
        if isLocal and listed[server.name] and not server.wired and not waits[server.reason] then
          isWaiting = false
        end
      end
    end
    return {status = isWaiting and "Progressing" or "Degraded", message = ready.message}

  resource.customizations.health.core.navique.com_MCPServer: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do conditions[condition.type] = condition end
    local ready = conditions.Ready
    if ready == nil or (ready.observedGeneration or status.observedGeneration) ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the reconciler"}
    end
    if ready.status ~= "True" then
      local isWaiting = ready.reason == "SecretNotFound" or ready.reason == "CatalogDeploying"
      return {status = isWaiting and "Progressing" or "Degraded", message = ready.message}
    end

    -- These are shown but fail no sync: a probe does not run on LibreChat's network, and the ChatUI
    -- may belong to another team.
    for _, name in ipairs({"Reachable", "ToolsUsable", "ToolsApproved", "InUse"}) do
      if conditions[name] ~= nil and conditions[name].status == "False" then
        return {status = "Healthy", message = conditions[name].message}
      end
    end
    return {status = "Healthy", message = ready.message}
