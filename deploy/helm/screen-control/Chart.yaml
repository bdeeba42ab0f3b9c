apiVersion: v2
name: screen-control
description: Prepares a namespace for Screen Control's sandboxes, each of which is a desktop in a pod
type: application
version: 0.1.0
