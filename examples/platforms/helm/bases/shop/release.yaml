apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: shop, namespace: shop}
spec:
  interval: 1h
  url: https://charts.example.com
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-settings, namespace: shop}
data:
  values.yaml: |
    worker: {enabled: true}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: shop}
spec:
  interval: 1h
  chart:
    spec:
      chart: shop
      version: 1.4.0
      sourceRef: {kind: HelmRepository, name: shop}
  valuesFrom:
    - {kind: ConfigMap, name: shop-settings}
  values:
    web: {replicas: 2}
