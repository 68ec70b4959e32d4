# After Google Cloud, 12 June 2025. Source: https://status.cloud.google.com/incidents/ow5i3PPK96RduMcb1SsW
#
# A bad policy crashed every task of a control service. Once it was dealt with, small regions recovered quickly. In
# large ones the tasks restarted together, with no randomised backoff, and swamped the datastore that they read at
# start-up. Operators throttled the restarts.
#
# Only the mechanism comes from the report. Every number here is fitted. The run begins as the tasks restart, an
# operation is one task starting, and lastSuccessAt is when the fleet is whole again.
version: 1
name: google-cloud-2025
description: >
  A fleet restarts all at once and swamps its datastore: a small one is back in a second, a large one in minutes. It
  follows the Google Cloud outage of June 2025, with fitted numbers.
duration: 8m

clients:
  tasks:
    traffic: [{ kind: burst, count: 4000, at: 0s }]
    calls:
      datastore:
        timeout: 1s
        # A task that cannot read its data dies, and is started again 15 s later.
        retry: { attempts: unlimited, backoff: { kind: fixed, base: 15s } }

services:
  # 100 reads a second, so 4,000 tasks need 40 s at best. Of each wave, fewer than 200 get an answer in time.
  datastore:
    workers: 20
    latency: { kind: uniform, min: 100ms, max: 300ms }
    queue: { limit: 150 }

expect:
  - succeeded == 4000
  - lastSuccessAt > 5m

variants:
  # One wave is enough.
  small-fleet:
    clients.tasks.traffic.0.count: 60
    expect:
      - succeeded == 60
      - lastSuccessAt < 1s

  # Restarts are paced at 80 a second, and none needs a second attempt.
  throttled:
    clients.tasks.traffic.0.over: 50s
    expect:
      - succeeded == 4000
      - lastSuccessAt < 51s
      - amplification == 1

  # The first wave is lost all the same, but the later ones spread out until the datastore can keep up. The fleet is
  # back in half the time, and nobody has to step in.
  jitter:
    clients.tasks.calls.datastore.retry:
      { attempts: unlimited, backoff: { kind: exponential, base: 15s, cap: 2m }, jitter: full }
    expect:
      - succeeded == 4000
      - lastSuccessAt < 3m30s
      - latency.p50 < 90s
