covers: [NidhoggGate gated]
code: unused-gate
paste: "gated: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
    nidhogg: {base: bases/nidhogg}
  prePuller: {gate: nidhogg}
  pools:
    core: {labels: {pool: core}}
    users:
      labels: {pool: users}
      #PASTE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: nidhogg.uswitch.com/jhub.continuous-image-puller}
