covers: []
code: unknown-kind
paste: "- {at"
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
  apiVersion: berth/v1
  kind: WorkloadKind
  metadata: {name: runtime}
  spec:
    group: example.org
    kinds: [Runtime]
    pods:
      - {at: spec}
      #PASTE
region: |
  apps: {app: {base: bases/app}}
  nodeSelector: {pool: a}
built:
  app:
    Runtime/a: {/spec/nodeSelector: {pool: a}, /spec/worker: null}
    Runtime/b: {/spec/nodeSelector: {pool: a}, /spec/worker/nodeSelector: {pool: a}}
