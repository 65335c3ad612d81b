apiVersion: apps/v1
kind: Deployment
metadata:
  name: chat
  annotations:
    core.navique.com/chat-ui: chat
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: chat}
  template:
    metadata:
      labels: {app: chat}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: librechat
          image: {{ .Values.image }}
          imagePullPolicy: Never
          command: [bash, -c, {{ .Files.Get "stand-in.sh" | quote }}]
          {{- if .Values.readinessProbe }}
          readinessProbe:
            tcpSocket: {port: 3080}
            periodSeconds: 1
            failureThreshold: 10
          {{- end }}
          env:
            - {name: GREETING, value: {{ quote .Values.greeting }}}
            - {name: START_SECONDS, value: {{ quote .Values.startSeconds }}}
          volumeMounts:
            {{- if .Values.uploads }}
            - {name: uploads, mountPath: /app/uploads}
            {{- end }}
        {{- if .Values.sidecar }}
        - {name: sidecar, image: "toolbox:1"}
        {{- end }}
      volumes:
        {{- if .Values.uploads }}
        - {name: uploads, emptyDir: {}}
        {{- end }}
