# After Amazon DynamoDB, 20 September 2015. Source: https://aws.amazon.com/message/5467D2/
#
# Storage servers check their membership with a metadata service now and then. After a brief network disruption many
# asked at once, timed out and asked again, and that load kept the answers too slow for hours. It ended when operators
# paused the requests and added capacity.
#
# Only the mechanism comes from the report. Every number here is fitted, and hours are shortened to minutes. An
# operation is one membership check, so the errors are the storage servers' and not their customers'.
version: 1
name: dynamodb-2015
description: >
  After a 10 s network blip, storage servers time out on their metadata service and keep asking, until operators both
  pause the requests and add capacity. It follows the DynamoDB outage of 2015, with fitted numbers.
duration: 4m

clients:
  storage:
    # Healthy, a server asks every 10 s or so: 100 requests a second. Failing, every 3 s or less: about 300.
    traffic: [{ kind: closed, users: 1000, think: { kind: uniform, min: 5s, max: 15s } }]
    calls:
      metadata:
        timeout: 2s
        retry: { attempts: 20, backoff: { kind: fixed, base: 1s } }

services:
  # 150 requests a second.
  metadata:
    workers: 30
    latency: { kind: uniform, min: 100ms, max: 300ms }
    queue: { limit: 2000 }

faults:
  - { kind: blackhole, target: metadata, at: 20s, for: 10s }

actions:
  - &pause { kind: throttle, target: metadata, at: 2m, for: 10s, admit: 0% }
  - &capacity { kind: scale, target: metadata, at: 2m, workers: 50 }

expect:
  - recovered == 1
  - recoveredAt > 2m
  - recoveredAt < 2m15s
  - effectiveDowntime > 95s

variants:
  # Left alone, it never ends.
  no-action:
    actions: []
    expect: &stuck
      - recovered == 0
      - effectiveDowntime > 3m30s

  # The pause empties the queue, but most of the servers come back together and fill it again.
  pause-only:
    actions: [*pause]
    expect: *stuck

  # 250 requests a second is still less than the storm asks for, so the queue of timed-out requests never clears.
  capacity-only:
    actions: [*capacity]
    expect: *stuck

  # With random waits that grow to 30 s, failing servers never swamp the service, and no operator is needed.
  backoff:
    actions: []
    clients.storage.calls.metadata.retry:
      { attempts: unlimited, backoff: { kind: exponential, base: 4s, cap: 30s }, jitter: full }
    expect:
      - recovered == 1
      - effectiveDowntime < 15s
