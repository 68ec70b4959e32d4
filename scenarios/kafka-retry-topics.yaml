# Where should a failed message wait?
#
# A Kafka consumer works through its partition in order, so while it retries one message, all those behind it wait.
# Two things fail here: one message in 200 is poison and will never work, and for 3 minutes the service that the
# consumers call fails 20% of requests. As written, a message is tried five times in place over 15 s, and is then
# dead-lettered.
version: 1
name: kafka-retry-topics
description: >
  Retrying in place makes good messages wait behind failed ones. Retry topics of 1, 10 and 60 minutes keep the
  partitions moving and still lose only the poison messages.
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
  - { kind: errors, target: warehouse, at: 5m, for: 3m, rate: 20% }

expect:
  - queues.orders.latency.p50 > 200ms
  - queues.orders.latency.p99 > 70s
  - queues.orders.peakBacklog > 1000
  - queues.orders.deadLetters < 130 # about 90 messages are poison
  - queues.orders.backlog == 0

variants:
  # A failed message steps aside at once, and the typical one takes 30 ms in place of seconds. The price: messages are
  # no longer handled in order, and one that fails twice waits 11 minutes, however soon the fault ends.
  # The long drain time is the poison messages on their way through all three topics.
  retry-topics:
    queues.orders.retry: { attempts: 1 }
    queues.orders.retryTopics: [1m, 10m, 60m]
    expect:
      - queues.orders.latency.p50 < 50ms
      - queues.orders.latency.p99 < 62s
      - queues.orders.peakBacklog < 600
      - queues.orders.deadLetters < 130
      - queues.orders.oldestAge > 70m
      - queues.orders.backlog == 0

  # Nothing waits, but some 700 good messages are dead-lettered with the poison.
  no-retry:
    queues.orders.retry: { attempts: 1 }
    expect:
      - queues.orders.latency.p99 < 200ms
      - queues.orders.deadLetters > 680
