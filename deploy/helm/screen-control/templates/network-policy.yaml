# Policies only add up. This one shuts every sandbox in, and the next lets out those that have the label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: screen-control
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "screen-control.podLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - { protocol: TCP, port: 8745 }
      {{- with .Values.networkPolicy.ingressFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: screen-control-internet
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "screen-control.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "screen-control.podLabels" . | nindent 6 }}
      screen-control/network: internet
  policyTypes: [Egress]
  egress:
    - ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
      {{- with .Values.networkPolicy.dnsTo }}
      to: {{- toYaml . | nindent 8 }}
      {{- end }}
    # No IPv6: there, a cluster's own addresses cannot be told from the internet's.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: {{- toYaml .Values.networkPolicy.blockedRanges | nindent 14 }}
    {{- with .Values.networkPolicy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
