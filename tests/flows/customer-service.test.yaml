version: 1
flow: customer-service
tests:
  - name: consults after-sales, and passes on its question
    turns:
      - send: 耳机有一边没声音，还能换吗？
        expect: { state: input-required, contains: 订单 }
      - send: A1001
        expect:
          state: completed
          contains: 蓝牙耳机
          data: { consulted: true }
