covers: [Rule override]
code: invalid-value
paste: "override"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {nodeSelector: {pool: old, disk: ssd}}}}
region: |
  apps: {app: {base: bases/app}}
  rules:
    - name: all
      nodeSelector: {pool: null}
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {disk: ssd}}
