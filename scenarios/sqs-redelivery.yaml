# Two ways in which SQS runs a job more often than you meant.
#
# A message that a consumer has received is only hidden. Unless it is deleted within the visibility timeout, it is
# delivered again. So a job that takes longer than that runs twice, and a job that always fails comes back until its
# retention ends, days later, unless a receive limit moves it to a dead-letter queue.
#
# Jobs arrive for 10 minutes only. All that is spent in the rest of the 6 hours goes on the few that cannot succeed.
version: 1
name: sqs-redelivery
description: >
  Jobs that outlast the visibility timeout run twice, and with no dead-letter queue, those that always fail run up a
  bill for days. A longer timeout cures the first, and a receive limit the second.
duration: 6h

queues:
  jobs:
    kind: sqs
    traffic: [{ kind: poisson, rate: 4/s, until: 10m }]
    consumers: 150
    visibilityTimeout: 30s
    maxReceives: unlimited # no dead-letter queue
    calls:
      function: {}

services:
  function:
    workers: unlimited
    latency: { kind: lognormal, p50: 10s, p99: 45s }
    # A 4xx belongs to the job, so the same 1% fail on every delivery.
    errorRate: 1%
    errors: 422
    sideEffect: true
    billing: { prices: [lambda], memory: 1GB }

expect:
  - duplicates > 60
  - queues.jobs.backlog > 5
  - queues.jobs.deliveriesPerMessage > 3
  - retryCost > 1

variants:
  # Far longer than jobs take. The hopeless ones still come back, only less often.
  longer-visibility:
    queues.jobs.visibilityTimeout: 5m
    expect:
      - duplicates == 0
      - queues.jobs.backlog > 5
      - retryCost < 0.8

  # The hopeless ones stop after five deliveries. The slow ones still run twice.
  dead-letter-queue:
    queues.jobs.maxReceives: 5
    expect:
      - duplicates > 60
      - queues.jobs.backlog == 0
      - queues.jobs.deadLetters > 5
      - retryCost < 0.08

  both:
    queues.jobs.visibilityTimeout: 5m
    queues.jobs.maxReceives: 5
    expect:
      - duplicates == 0
      - queues.jobs.backlog == 0
      - queues.jobs.deadLetters > 5
      - retryCost < 0.05
