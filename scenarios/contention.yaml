# The experiment of Marc Brooker's "Exponential Backoff And Jitter" (AWS Architecture Blog, 2015), whose simulator is at
# github.com/aws-samples/aws-arch-backoff-simulator.
#
# 100 clients each read one record and write it back. A write gets a 409 if another has landed since its read, so of
# those that try together, one wins. Backoff without jitter keeps the losers together, and only makes them wait.
#
# No strategy wins on both counts. Full jitter makes the fewest attempts, and no backoff at all finishes first.
version: 1
name: contention
description: >
  100 clients race to update one optimistically locked record, as in the AWS experiment on backoff and jitter. Jitter
  more than halves the attempts of plain backoff, and finishes in about a tenth of the time.
duration: 90s

clients:
  writers:
    traffic: [{ kind: burst, count: 100, at: 0s }]
    calls:
      record:
        network: { kind: normal, mean: 10ms, sd: 2ms }
        retry:
          attempts: unlimited
          on: [409]
          # The AWS simulator's base is 5 ms, but it doubles that before the first wait.
          backoff: { kind: exponential, base: 10ms, cap: 2s }
          jitter: none

services:
  record:
    workers: unlimited
    # Stands for the two messages between the read and the write: the read's reply and the write's request.
    latency: { kind: normal, mean: 20ms, sd: 2.828ms }
    contention: optimistic

# The AWS simulator's means over 200 runs: 1,854 attempts, done after 63 s.
expect:
  - succeeded == 100
  - attempts > 1650
  - attempts < 2060
  - lastSuccessAt > 50s

variants:
  # AWS: 2,422 attempts, 2.0 s.
  no-backoff:
    clients.writers.calls.record.retry.backoff: { kind: fixed, base: 0ms }
    expect:
      - attempts > 2300
      - attempts < 2550
      - lastSuccessAt < 2.3s

  # AWS: 813 attempts, 6.6 s.
  equal:
    clients.writers.calls.record.retry.jitter: equal
    expect:
      - attempts > 785
      - attempts < 850
      - lastSuccessAt < 11s

  # AWS: 796 attempts, 4.9 s.
  full:
    clients.writers.calls.record.retry.jitter: full
    expect:
      - attempts > 768
      - attempts < 824
      - lastSuccessAt < 9s

  # AWS: 1,003 attempts, 4.6 s. This jitter does not double its base first.
  decorrelated:
    clients.writers.calls.record.retry.jitter: decorrelated
    clients.writers.calls.record.retry.backoff.base: 5ms
    expect:
      - attempts > 890
      - attempts < 1120
      - lastSuccessAt < 12s
