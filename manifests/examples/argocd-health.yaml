# Argo CD health checks that follow a ChatUI's condition Ready, an MCPServer's condition Live, and
# the condition Stalled of both. Something that does not exist yet is Progressing, since a sync may
# create it later.
#
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-health.yaml
data:
  resource.customizations.health.core.navique.com_ChatUI: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do conditions[condition.type] = condition end
    local ready = conditions.Ready
    if ready == nil or (ready.observedGeneration or status.observedGeneration) ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the reconciler"}
    end
    if ready.status == "True" then
      return {status = "Healthy", message = ready.message}
    end
    if conditions.Stalled ~= nil then
      return {status = "Degraded", message = conditions.Stalled.message}
    end
    local health = {
      Paused = "Suspended", Progressing = "Progressing", Deferred = "Progressing",
      ServersLeftOut = "Progressing", BaseConfigNotFound = "Progressing",
      CABundleNotFound = "Progressing", DeploymentNotFound = "Progressing",
    }
    return {status = health[ready.reason] or "Degraded", message = ready.message}

  resource.customizations.health.core.navique.com_MCPServer: |
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do conditions[condition.type] = condition end
    local function as(health, condition) return {status = health, message = condition.message} end
    local ready, live = conditions.Ready, conditions.Live
    if ready ~= nil and ready.reason == "ReconcileFailed" then return as("Degraded", ready) end
    if ready == nil or live == nil or status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the reconciler"}
    end
    if conditions.Stalled ~= nil then return as("Degraded", conditions.Stalled) end

    -- Git asks for this state, so it must not hold up later sync waves.
    if live.reason == "Disabled" then return as("Healthy", live) end
    -- These wait for the ChatUI's admin.
    if live.reason == "Blocked" or live.reason == "ApprovalRequired" then return as("Suspended", live) end
    if ready.status ~= "True" then return as("Progressing", ready) end
    -- The ChatUI that lists the server may be in a later wave.
    if live.status == "False" and live.reason ~= "NotReferenced" then return as("Progressing", live) end

    -- A probe does not run on LibreChat's network, so what it finds is shown but fails no sync.
    local health = {ServiceNotFound = "Progressing", ServicePortNotFound = "Degraded"}
    for _, name in ipairs({"Reachable", "ToolsUsable", "ToolsApproved"}) do
      local condition = conditions[name]
      if condition ~= nil and condition.status == "False" then
        return as(health[condition.reason] or "Healthy", condition)
      end
    end
    return as("Healthy", live)
