covers: [NodeAgents exclude]
code: narrowed-agent
paste: "exclude"
base: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec: {template: {spec: {}}}
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {}}}
region: |
  apps: {app: {base: bases/app}}
  nodeSelector: {pool: a}
  #PASTE
built:
  app:
    DaemonSet/agent: {/spec/template/spec/nodeSelector: null}
    Deployment/web: {/spec/template/spec/nodeSelector: {pool: a}}
