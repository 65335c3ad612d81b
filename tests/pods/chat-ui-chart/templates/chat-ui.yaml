apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec:
  librechat:
    baseConfigRef: {name: base}
    deploymentRef: {name: chat}
