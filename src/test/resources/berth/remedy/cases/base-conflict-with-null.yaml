covers: [Conflicts override]
code: base-conflict
paste: "override"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {nodeSelector: {pool: null}}}}
region: |
  apps: {app: {base: bases/app}}
  rules:
    - name: all
      nodeSelector: {pool: a}
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {pool: a}}
