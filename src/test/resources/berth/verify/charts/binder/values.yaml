# `true` lays the chart out as binderhub-service does, and `false` as binderhub does.
service: false
imageBuilderType: dind
config:
  BinderHub: {token: CANARY, build_node_selector: {}}
extraConfig: {}
engine: {tolerations: [], nodeSelector: {}}
