global:
  tolerations: []
  nodeSelector: {}
server:
  tolerations: [{key: default, operator: Exists}]
  nodeSelector: {kubernetes.io/os: linux}
  affinity: {}
  password: ""
webhook:
  tolerations: {}
agent: {}
runner: {enabled: false, tolerations: [], nodeSelector: {}}
jobs: {tolerations: []}
cleanup: {enabled: false}
components: {}
workers: []
cache: {enabled: true}
