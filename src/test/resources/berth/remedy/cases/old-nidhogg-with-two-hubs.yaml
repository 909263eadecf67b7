covers: [NidhoggVersion gated]
code: unsupported-version
paste: "gated: "
base: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: nidhogg}
  spec:
    template:
      spec:
        containers:
          - name: nidhogg
            image: uswitch/nidhogg:v0.4.0
            args: [--config-file=/config/config.json]
            volumeMounts: [{name: config, mountPath: /config}]
        volumes: [{name: config, configMap: {name: nidhogg}}]
  ---
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: nidhogg}
  data: {config.json: "{}"}
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
    lab: {base: bases/jupyterhub, namespace: lab}
    nidhogg: {base: bases/app}
  prePuller: {gate: nidhogg}
  pools:
    core: {labels: {pool: core}}
    a:
      labels: {pool: a}
      gated: [hub] #BEFORE
      #PASTE
    b:
      labels: {pool: b}
      gated: [lab] #BEFORE
      #PASTE
  rules: #BEFORE
    - {name: a, match: {apps: [hub], roles: [prePuller]}, pools: [a]} #BEFORE
    - {name: b, match: {apps: [lab], roles: [prePuller]}, pools: [b]} #BEFORE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/2/key: nidhogg.uswitch.com/lab.continuous-image-puller}
  lab:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: nidhogg.uswitch.com/jhub.continuous-image-puller}
