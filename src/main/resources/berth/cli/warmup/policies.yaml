# Uses most of the language, so that a real run finds its classes in the archive.
apiVersion: berth/v1
kind: Policy
metadata: {name: all}
spec:
  regionSelector: {matchLabels: {tier: a}}
  tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
  nodeSelector: {topology.kubernetes.io/region: a}
  pools:
    a: {labels: {pool: a}}
    b: {labels: {pool: b, disk: [hdd, ssd]}, selectBy: [pool], taints: [{key: b, effect: NoSchedule}], gated: true}
    c: {labels: {pool: c}}
  prePuller: {gate: nidhogg}
  rules:
    - {name: core, match: {roles: [core], names: ["h*", hub]}, exclude: {kinds: [Job]}, pools: [a]}
    - {name: users, match: {roles: [user]}, pools: [a, b]}
    - name: gpu
      match: {profiles: [gpu]}
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
---
apiVersion: berth/v1
kind: Region
metadata: {name: one, labels: {tier: a}}
spec:
  apps: {hub: {base: plain, namespace: plain}}
  sync: {flux: {}}
---
apiVersion: berth/v1
kind: Region
metadata: {name: two}
spec:
  apps: {hub: {base: built}}
  tolerations: [{key: spot, value: "true"}]
  prePuller:
    extraTolerations: [{key: nidhogg.uswitch.com/built.puller, operator: Exists}]
