primary:
  tolerations: [{key: storage, operator: Exists}]
  nodeSelector: {}
  affinity: {}
