version: 1
flow: research-and-write
tests:
  - name: writes a draft that cites the research
    turns:
      - send: How does an A2A task move from submitted to completed?
        expect:
          state: completed
          contains: task-lifecycle.md
          matches: '\[1\]'
          artifact: [research, draft]
  - name: answers a Chinese question in Chinese
    turns:
      - send: A2A 任务如何从提交走到完成？
        expect: { state: completed, contains: 任务的生命周期 }
