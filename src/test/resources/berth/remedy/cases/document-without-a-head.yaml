covers: [PolicyReader apiVersion]
code: missing-field
paste: "apiVersion: "
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {containers: [{name: web}]}}}
document: |
  #PASTE
  kind: Policy #AFTER
  metadata: {name: more}
  spec: {nodeSelector: {pool: core}}
region: |
  apps: {app: {base: bases/app}}
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {pool: core}}
