image: shop:1.4.0
web:
  replicas: 1
  tolerations:
    - {key: frontend, operator: Exists, effect: NoSchedule}
  nodeSelector: {}
worker:
  enabled: false
  tolerations: []
  nodeSelector: {}
