covers: [Conflicts override]
code: base-conflict
paste: "override"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {nodeSelector: {pool: old}}}}
region: |
  apps: {app: {base: bases/app}}
  pools: {a: {labels: {pool: a}}, b: {labels: {pool: b}}}
  rules:
    - name: all
      pools: [a]
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {pool: a}}
