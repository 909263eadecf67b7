covers: [KindHint apiVersion, KindHint kind, KindHint metadata, KindHint spec]
code: unknown-kind
paste: "apiVersion"
base: |
  apiVersion: example.org/v1
  kind: Runtime
  metadata: {name: a}
  spec: {containers: [{image: i}]}
  ---
  apiVersion: example.org/v1
  kind: Runtime
  metadata: {name: b}
  spec: {containers: [{image: i}], worker: {containers: [{image: i}]}}
document: |
  #PASTE
region: |
  apps: {app: {base: bases/app}}
  nodeSelector: {pool: a}
built:
  app:
    Runtime/a: {/spec/nodeSelector: {pool: a}, /spec/worker: null}
    Runtime/b: {/spec/nodeSelector: {pool: a}, /spec/worker/nodeSelector: {pool: a}}
