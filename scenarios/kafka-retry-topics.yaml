# Where should a failed message wait?
#
# A Kafka consumer works through its partition in order, so while it retries one message, all those behind it wait.
# Two things fail here: one message in 200 is poison and will never work, and the service that the consumers call is
# down for 3 minutes. As written, a message is tried five times in place over 15 s and is then dead-lettered.
version: 1
name: kafka-retry-topics
description: >
  Retrying in place makes good messages wait behind failed ones. Retry topics of 1, 10 and 60 minutes keep the
  partitions moving and lose only the poison messages.
duration: 90m # long enough for the last message to go through every retry topic

queues:
  orders:
    kind: kafka
    traffic: [{ kind: poisson, rate: 20/s, until: 15m }]
    consumers: 4
    latency: 5ms
    poison: 0.5%
    retry: { attempts: 5, backoff: { kind: exponential, base: 1s } }
    calls:
      warehouse: { timeout: 1s }

services:
  warehouse:
    workers: 20
    latency: { kind: lognormal, p50: 20ms, p99: 80ms }

faults:
  - { kind: outage, target: warehouse, at: 5m, for: 3m }

expect:
  - queues.orders.latency.p50 > 2s
  - queues.orders.deadLetters > 95 # about 90 poison messages, and 48 good ones from the outage
  - queues.orders.deadLetters < 185
  - queues.orders.backlog == 0

variants:
  # A failed message steps aside at once, and the typical one takes 30 ms in place of seconds. The price: messages are
  # no longer handled in order, and one that fails twice in the outage waits 10 minutes more, however soon that ends.
  retry-topics:
    queues.orders.retry: { attempts: 1 }
    queues.orders.retryTopics: [1m, 10m, 60m]
    expect:
      - queues.orders.latency.p50 < 50ms
      - queues.orders.latency.p99 > 10m
      - queues.orders.deadLetters < 130 # the poison alone
      - queues.orders.backlog == 0

  # Nothing waits, but every message of the outage is dead-lettered.
  no-retry:
    queues.orders.retry: { attempts: 1 }
    expect:
      - queues.orders.latency.p99 < 200ms
      - queues.orders.deadLetters > 3400

  # Never giving up: the first poison message in each partition blocks it for good.
  retry-forever:
    queues.orders.retry: { attempts: unlimited, backoff: { kind: exponential, base: 1s, cap: 30s } }
    faults: [] # it needs no outage
    expect:
      - queues.orders.deadLetters == 0
      - queues.orders.backlog > 14000
      - queues.orders.oldestAge > 85m
