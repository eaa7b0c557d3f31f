version: 1
agent: http://127.0.0.1:9999 # --agent overrides it
tests:
  - name: greets a name
    turns:
      - send: Ada
        expect: { state: completed, contains: 'Hello, Ada!' }

  - name: asks for the name, then greets
    turns:
      - send: Hello
        expect: { state: input-required }
      - send: 小明 # answers the waiting task
        expect: { state: completed, contains: 'Hello, 小明!' }
