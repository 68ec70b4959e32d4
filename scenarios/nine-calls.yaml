# Retries multiply through layers.
#
# The API tries the intermediary three times, and for each of those the intermediary tries the catalogue three times.
# Each policy looks modest alone. Together they send a failing catalogue nine calls for each operation.
#
# The catalogue never works here, so that the counts are exact. No variant brings it back; they only spare it the load.
version: 1
name: nine-calls
description: >
  Two layers with three attempts each send a failing catalogue nine calls for every operation. With one layer owning
  the retries it gets three.
duration: 60s

clients:
  api:
    traffic: [{ kind: poisson, rate: 100/s }]
    calls:
      intermediary:
        retry: { attempts: 3 }

services:
  intermediary:
    workers: unlimited
    latency: 1ms
    calls:
      catalogue:
        retry: { attempts: 3 }
  catalogue:
    workers: unlimited
    latency: 2ms
    errorRate: 100%

# A hair under 9, because the last operations are still under way when the run stops.
expect:
  - services.catalogue.amplification > 8.98
  - services.catalogue.amplification <= 9
  - services.intermediary.amplification > 2.99

variants:
  # Only the layer next to the catalogue retries.
  one-owner:
    clients.api.calls.intermediary.retry.attempts: 1
    expect: &three-calls
      - services.catalogue.amplification > 2.99
      - services.catalogue.amplification <= 3
      - services.intermediary.amplification == 1

  # The intermediary marks its failure "do not retry". The API keeps its retries for the intermediary's own faults.
  owner-signal:
    services.intermediary.calls.catalogue.retry.owner: true
    expect: *three-calls

  # The whole operation has three attempts, and whichever layer meets the failure first spends them.
  attempt-budget:
    clients.api.attemptBudget: 3
    expect: *three-calls

  # For a call that is not safe to repeat.
  no-retry:
    clients.api.calls.intermediary.retry.attempts: 1
    services.intermediary.calls.catalogue.retry.attempts: 1
    expect:
      - services.catalogue.amplification > 0.99
      - services.catalogue.amplification <= 1
