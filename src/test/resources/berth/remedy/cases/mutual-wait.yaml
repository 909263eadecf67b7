covers: [OtherDaemonSets name]
code: gate-never-opens
paste: "- {name"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: nidhogg, namespace: system}
  spec:
    template:
      spec:
        containers:
          - name: nidhogg
            image: pelotech/nidhogg:v0.8.1
            args: [--config-file=/config/config.json]
            volumeMounts: [{name: config, mountPath: /config}]
        volumes: [{name: config, configMap: {name: nidhogg}}]
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: nidhogg, namespace: system}
  data: {config.json: '{"daemonsets": [{"name": "agent", "namespace": "system"}]}'}
region: |
  apps: {app: {base: bases/app}, hub: {base: bases/jupyterhub, namespace: jhub}}
  prePuller: {gate: {keepDaemonSets: true}}
  pools:
    core: {labels: {pool: core}}
    users: {labels: {pool: users}, gated: true}
  rules:
    #PASTE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/2/key: nidhogg.uswitch.com/system.agent}
