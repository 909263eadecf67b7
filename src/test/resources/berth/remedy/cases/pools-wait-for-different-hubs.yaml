covers: [GateSelector gated]
code: invalid-gate
paste: "gated: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
    lab: {base: bases/jupyterhub, namespace: lab}
    nidhogg: {base: bases/nidhogg}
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
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/2/key: nidhogg.uswitch.com/lab.continuous-image-puller}
  lab:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: nidhogg.uswitch.com/jhub.continuous-image-puller}
