covers: [PolicyReader kind]
code: invalid-value
paste: "kind: "
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {containers: [{name: web}]}}}
document: |
  apiVersion: berth/v1
  kind: Polcy #BEFORE
  #PASTE
  metadata: {name: more}
  spec: {nodeSelector: {pool: core}}
region: |
  apps: {app: {base: bases/app}}
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {pool: core}}
