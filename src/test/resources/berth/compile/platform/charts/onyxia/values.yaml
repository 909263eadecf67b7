web: {}
api:
  podLabels: {}
  schemas: {enabled: false, files: [], roles: []}
