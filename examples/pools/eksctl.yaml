apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: eu-west, region: eu-west-1}
managedNodeGroups:
  - name: core-a
    instanceType: m5.xlarge
    labels: {purpose: core}
  - name: users-a
    instanceType: r5.4xlarge
    minSize: 0
    maxSize: 20
    labels: {purpose: users}
    taints:
      - {key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}
  - name: users-gpu-a
    instanceType: g4dn.4xlarge
    minSize: 0
    maxSize: 4
    labels: {purpose: users}
    taints:
      - {key: hub.jupyter.org/dedicated, value: user, effect: NoSchedule}
