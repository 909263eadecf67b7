web:
  nodeSelector: {disk: ssd}
