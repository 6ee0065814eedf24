# An Agones fleet. Build the image with the Dockerfile beside this file, push it where the
# cluster can pull it, name it below, and `kubectl apply -f deploy/fleet.yaml`.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: ejecta
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 4747
          # One number for the game and its page.
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: ejecta
              image: ejecta-server:0.1.1
              args: [--agones, --no-announce, --log-format=json, "--metrics=0.0.0.0:9747"]
              # Prometheus' pod discovery makes a target of each port that is declared.
              ports:
                - { name: metrics, containerPort: 9747 }
              resources:
                requests: { cpu: 250m, memory: 64Mi }
                limits: { memory: 256Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - name: data
                  mountPath: /var/lib/ejecta
          # The identity, the scores and the bans end with the pod.
          volumes:
            - name: data
              emptyDir: {}
