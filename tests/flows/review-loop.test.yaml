version: 1
flow: review-loop
tests:
  - name: asks again after a revision
    turns:
      - send: What does an Agent Card tell a client?
        expect: { state: input-required, artifact: draft }
      - send: 'no: Make it shorter'
        expect: { state: input-required }
      - send: yes
        expect: { state: completed, contains: agent-card.md }
