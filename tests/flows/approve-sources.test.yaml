version: 1
flow: approve-sources
tests:
  - name: writes after the sources are approved
    turns:
      - send: LangGraph vs CrewAI
        expect: { state: input-required, artifact: research }
      - send: yes
        expect: { state: completed, contains: [LangGraph, CrewAI], artifact: draft }
  - name: stops when the sources are refused
    turns:
      - send: LangGraph vs CrewAI
      - send: no
        expect: { state: canceled }
