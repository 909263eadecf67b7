apiVersion: berth/v1
kind: Region
metadata:
  name: eu-west
  labels: {tier: prod}
spec:
  apps:
    hub: {base: examples/bases/jupyterhub, namespace: jhub}
    ide: {base: examples/bases/vscode, namespace: ide}
    nidhogg: {base: examples/bases/nidhogg, namespace: nidhogg}
  pools:
    code:
      labels: {code-node: "true", kubernetes.io/os: linux}
      selectBy: [code-node]
      taints: [{key: code-node, value: "true", effect: NoSchedule}]
    gpu:
      labels: {pool: gpu}
      taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
      gated: true
  rules:
    - name: gpu-profile-on-gpu-nodes
      match: {profiles: [gpu]}
      pools: [gpu]
      priority: 10
    - name: pullers-follow-all-users
      match: {roles: [prePuller]}
      pools: [users, gpu]
      priority: 10
