version: 1
flow: after-sales
tests:
  - name: asks for the order, then advises
    turns:
      - send: One side of my earphones has no sound. Can I exchange them?
        expect: { state: input-required, matches: (?i)order }
      - send: A1001
        expect:
          state: completed
          contains: [A1001, Policy basis]
          data: { mayApply: true }
