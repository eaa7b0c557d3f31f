version: 1
flow: two-angles
tests:
  - name: merges both branches
    turns:
      - send: A2A streaming
        expect: { state: completed, contains: [Streaming, MCP], artifact: draft }
