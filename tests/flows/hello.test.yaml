version: 1
flow: hello
tests:
  - name: greets the sender
    turns:
      - send: world
        expect: { state: completed, equals: 'hello from a2a: world', maxSeverity: info }
