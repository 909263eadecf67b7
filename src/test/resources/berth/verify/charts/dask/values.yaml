gateway:
  password: CANARY
  tolerations: []
  nodeSelector: {}
  extraConfig: ""
  backend:
    scheduler: {extraPodConfig: {}}
    worker:
      extraPodConfig:
        tolerations: [{key: default, operator: Exists}]
