covers: [Usage optional]
code: unmatched-rule
paste: "optional"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {}}}
region: |
  apps: {app: {base: bases/app}}
  rules:
    - name: later
      match: {names: [database]}
      nodeSelector: {pool: a}
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: null}
