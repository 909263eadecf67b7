# What all regions share. A rule may find nothing to act on in some of them.
apiVersion: berth/v1
kind: Policy
metadata:
  name: fleet
spec:
  pools:
    core:
      labels: {pool: core}
    users:
      labels: {pool: users}
      taints: [{key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}]
      gated: true
  prePuller:
    gate: nidhogg
  rules:
    - name: everything-on-core
      pools: [core]
      priority: -1
    - name: users-on-user-nodes
      match: {roles: [user]}
      pools: [users]
    - name: vscode-on-code-nodes
      match: {apps: [ide]}
      pools: [code]
