namespace: shop
resources:
  - deployment.yaml
