# Services are locked to their pool. Users with the role `research` choose between two.
apiVersion: berth/v1
kind: Region
metadata: {name: datalab}
spec:
  apps:
    onyxia: {base: bases/onyxia}
  pools:
    core:
      labels: {pool: core}
    users:
      labels: {pool: users}
      taints: [{key: users, effect: NoSchedule}]
    large:
      labels: {pool: large}
      taints: [{key: users, effect: NoSchedule}]
    gpu:
      labels: {pool: gpu}
      taints: [{key: users, effect: NoSchedule}]
  onyxia:
    roles:
      research: {mode: choice}
  rules:
    - {name: core, pools: [core], priority: -1}
    - {name: services, match: {roles: [user]}, pools: [users]}
    - {name: research, match: {profiles: [research]}, pools: [users, large], priority: 1}
    - {name: gpu, match: {kinds: [OnyxiaService], names: [gpu]}, pools: [gpu], priority: 2}
