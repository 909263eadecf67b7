apiVersion: berth/v1
kind: Region
metadata:
  name: us-east
  labels: {tier: staging}
spec:
  apps:
    hub: {base: examples/bases/jupyterhub, namespace: jhub}
    nidhogg: {base: examples/bases/nidhogg, namespace: nidhogg}
  tolerations:
    - {key: spot, operator: Exists, effect: NoSchedule}
  pools:
    users:
      labels: {pool: users}
      taints:
        - {key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}
        - {key: spot, value: "true", effect: NoSchedule}
      gated: true
