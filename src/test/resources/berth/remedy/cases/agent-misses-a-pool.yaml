covers: [AgentReach name]
code: agent-misses-pool
paste: "{name: "
base: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs}
  spec: {template: {spec: {containers: [{name: main, image: main}]}}}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: db}
  spec: {template: {spec: {containers: [{name: main, image: main}]}}}
region: |
  apps:
    app: {base: bases/app}
  pools:
    core: {labels: {pool: core}}
    data: {labels: {pool: data}, taints: [{key: data, value: "010", effect: NoExecute}]}
  rules:
    - {name: db, match: {names: [db]}, pools: [data]}
    - #AFTER
      #PASTE
built:
  app:
    DaemonSet/logs: {/spec/template/spec/tolerations/0/value: "010"}
