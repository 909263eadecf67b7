# berth knows JupyterHub's chart. For podinfo's, the app says which values place the pod.
apiVersion: berth/v1
kind: Region
metadata: {name: staging}
spec:
  apps:
    hub: {base: bases/hub}
    podinfo:
      base: bases/podinfo
      releases:
        podinfo:
          onlyInlinePlacement: true
          pods:
            - {tolerations: tolerations, nodeSelector: nodeSelector}
  nodeSelector: {tier: staging}
  tolerations:
    - {key: spot, operator: Exists, effect: NoSchedule}
