# A JupyterHub that Flux installs, placed through its chart's values.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: jhub
  namespace: jhub
spec:
  interval: 10m
  chart:
    spec:
      chart: jupyterhub
      version: 4.1.0
      sourceRef: {kind: HelmRepository, name: jupyterhub, namespace: flux-system}
  values:
    hub:
      nodeSelector: {cloud.google.com/gke-nodepool: core}
    singleuser:
      nodeSelector: {hub.jupyter.org/node-purpose: user}
      profileList:
        - display_name: Standard
          default: true
        - display_name: GPU
          kubespawner_override:
            extra_resource_limits: {nvidia.com/gpu: "1"}
            node_selector: {cloud.google.com/gke-nodepool: gpu}
    prePuller:
      extraTolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
