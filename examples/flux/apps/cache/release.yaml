apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: cache
  namespace: shop
spec:
  interval: 10m
  chart:
    spec:
      chart: ./charts/cache
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
