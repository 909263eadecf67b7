apiVersion: v2
name: nidhogg
version: 0.8.1
description: A test chart that keeps only how values become placement and configuration.
