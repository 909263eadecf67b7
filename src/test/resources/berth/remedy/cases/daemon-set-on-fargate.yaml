covers: [WrongNodeKinds nodeAffinity]
code: wrong-node-kind
paste: "nodeAffinity"
base: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec: {template: {spec: {tolerations: [{operator: Exists}]}}}
region: |
  apps: {app: {base: bases/app}}
  pools:
    core: {labels: {pool: core}}
    fargate:
      labels: {eks.amazonaws.com/compute-type: fargate}
      taints: [{key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule}]
  rules: #AFTER
    - name: not-on-fargate #AFTER
      match: {names: [agent]} #AFTER
      #PASTE
built:
  app:
    DaemonSet/agent:
      /spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchExpressions/0/operator: NotIn
