covers: [PortClashes updateStrategy]
code: rollout-stalls
paste: "updateStrategy"
base: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    template: {spec: {hostNetwork: true, containers: [{ports: [{containerPort: 80}]}]}}
    updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}} #BEFORE
    #PASTE
region: |
  apps: {app: {base: bases/app}}
  pools: {core: {labels: {pool: core}}}
built:
  app:
    DaemonSet/agent: {/spec/updateStrategy/rollingUpdate/maxSurge: 0}
