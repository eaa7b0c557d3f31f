version: 1
agent: hello
tests:
  - name: Hello
    turns:
      - send: Ada
        expect:
          state: completed
          contains: Ada
