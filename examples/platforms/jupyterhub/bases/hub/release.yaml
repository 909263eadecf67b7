apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: jupyterhub, namespace: jhub}
spec:
  interval: 1h
  url: https://hub.jupyter.org/helm-chart/
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: jhub, namespace: jhub}
spec:
  interval: 1h
  chart:
    spec:
      chart: jupyterhub
      version: 4.1.0
      sourceRef: {kind: HelmRepository, name: jupyterhub}
  values:
    scheduling:
      userPlaceholder: {enabled: false}
    singleuser:
      profileList:
        - display_name: Standard
          default: true
          profile_options:
            size:
              choices:
                small: {display_name: 4 GB, kubespawner_override: {mem_limit: 4G}}
                large: {display_name: 64 GB, kubespawner_override: {mem_limit: 64G}}
        - display_name: GPU
          kubespawner_override:
            extra_resource_limits: {nvidia.com/gpu: "1"}
