configuration: {}
podAnnotations: {}
tolerations: []
nodeSelector: {}
