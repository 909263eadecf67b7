covers: [KindHint spec]
code: unknown-kind
paste: "apiVersion"
base: |
  apiVersion: example.org/v1
  kind: Runtime
  metadata: {name: a}
  spec: {sets: [{podTemplate: {spec: {}}}, {count: 1}]}
document: |
  #PASTE
region: |
  apps: {app: {base: bases/app}}
  nodeSelector: {pool: a}
built:
  app:
    Runtime/a:
      /spec/sets/0/podTemplate/spec/nodeSelector: {pool: a}
      /spec/sets/1/podTemplate/spec/nodeSelector: {pool: a}
