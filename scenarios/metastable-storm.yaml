# A failure that feeds itself.
#
# The server can do 1,000 requests a second and is asked for 800. It runs slowly for 5 s, and a queue builds up. Once
# the wait passes the callers' 1 s timeout, every attempt times out and is retried, which makes 3,200 a second. The
# server does not know that those callers have left, so it works flat out on answers that nobody reads. The slowdown is
# long over, and the storm goes on for as long as you care to simulate.
version: 1
name: metastable-storm
description: >
  A 5 s slowdown tips a server at 80% load into a retry storm that never ends. Backoff and jitter do not end it; a
  budget, a short queue or serving the newest request first does.
duration: 90s

clients:
  app:
    traffic: [{ kind: poisson, rate: 800/s }]
    calls:
      server:
        timeout: 1s
        retry: { attempts: 4 }

services:
  server:
    workers: 10
    latency: { kind: exponential, mean: 10ms }
    # A full queue is a wait of 5 s, five times what any caller will stay for.
    queue: { limit: 5000 }

faults:
  - { kind: slowdown, target: server, at: 10s, for: 5s, factor: 10 }

expect:
  - recovered == 0
  - lastSuccessAt < 15s
  - incidentAmplification > 3.7
  - wastedWork > 85%

variants:
  # The backlog still has to be worked off, with only 200 requests a second to spare.
  no-retry:
    clients.app.calls.server.retry.attempts: 1
    expect:
      - recovered == 1
      - effectiveDowntime > 12s
      - effectiveDowntime < 24s

  # Waiting longer between attempts does not make them fewer.
  full-jitter:
    clients.app.calls.server.retry: { attempts: 4, backoff: { kind: exponential, base: 500ms }, jitter: full }
    expect:
      - recovered == 0
      - incidentAmplification > 3.6

  # 880 attempts a second are fewer than the server can do, so the queue drains, though slowly.
  budget:
    clients.app.calls.server.budget: { kind: ratio, ratio: 10%, window: 10s, floor: 0/s }
    expect:
      - recovered == 1
      - effectiveDowntime < 40s
      - incidentAmplification < 1.15

  # Whatever gets into a queue of 500 is answered within the timeout, and the rest is turned away at once.
  short-queue:
    services.server.queue.limit: 500
    expect:
      - recovered == 1
      - effectiveDowntime < 9s

  # The newest request is served first, and its caller is still there.
  lifo:
    services.server.queue.order: lifo
    expect:
      - recovered == 1
      - effectiveDowntime < 9s

  # The server is told when each caller will give up, and drops what has expired. That alone is no cure: the oldest
  # request that is left has only a moment to go, so it times out while it is being served.
  propagate-deadline:
    clients.app.calls.server.propagateDeadline: true
    expect:
      - recovered == 0
      - services.server.rejected.expired > 150000
      - wastedWork > 85%
