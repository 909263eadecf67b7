# nidhogg, with nothing to wait for yet. berth fills in its configuration.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: nidhogg
  namespace: nidhogg
spec:
  interval: 10m
  chart:
    spec:
      chart: nidhogg
      sourceRef: {kind: HelmRepository, name: nidhogg, namespace: flux-system}
