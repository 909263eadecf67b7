apiVersion: v2
name: onyxia
version: 10.0.0
description: A test chart that keeps only how values become placement.
