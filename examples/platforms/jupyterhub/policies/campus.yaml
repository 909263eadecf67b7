# Each profile and option choice gets its pool, and only the pullers pass the gate.
apiVersion: berth/v1
kind: Region
metadata: {name: campus}
spec:
  apps:
    hub: {base: bases/hub}
    nidhogg: {base: bases/nidhogg}
  pools:
    core:
      labels: {pool: core}
    users:
      labels: {pool: users}
      taints: [{key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}]
      gated: true
    large:
      labels: {pool: large}
      taints: [{key: large, effect: NoSchedule}]
      gated: true
    gpu:
      labels: {pool: gpu}
      taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]
      gated: true
  prePuller:
    gate: nidhogg
  rules:
    - {name: core, match: {roles: [core]}, pools: [core]}
    - {name: users, match: {roles: [user]}, pools: [users]}
    - {name: large, match: {profiles: [standard/size=large]}, pools: [large], priority: 1}
    - {name: gpu, match: {profiles: [gpu]}, pools: [gpu], priority: 1}
    - {name: pullers, match: {roles: [prePuller]}, pools: [users, large, gpu], priority: 1}
