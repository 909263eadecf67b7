server: {}
agent: {}
settings: {}
