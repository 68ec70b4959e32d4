# One good probe does not mean that a service can take its full load.
#
# The service restarts cold, with a tenth of its workers, and needs 30 s to gain the rest. The breaker's probe finds it
# idle and succeeds, so the breaker closes and all the traffic comes back at once. The service crashes, the breaker
# opens, and it all starts again.
version: 1
name: breaker-flapping
description: >
  A breaker closes after one good probe, and the full load crashes the service while it is still warming up, again and
  again. Letting traffic back in by steps cures it.
duration: 2m

clients:
  app:
    traffic: [{ kind: poisson, rate: 400/s }]
    calls:
      service:
        timeout: 2s
        retry: { attempts: 2, backoff: { kind: fixed, base: 200ms }, jitter: full }
        breaker: { kind: consecutive, failures: 10, openFor: 5s, probes: 1 }

services:
  # Warm, it can serve 1,000 requests a second. Cold, 100.
  service:
    workers: 50
    latency: { kind: exponential, mean: 50ms }
    warmup: { duration: 30s, from: 10% }
    # It runs out of memory at 200 requests, and takes 4 s to restart.
    crash: { above: 200, downFor: 4s }

faults:
  - { kind: outage, target: service, at: 10s, for: 4s }

expect:
  - recovered == 0
  - services.service.crashes >= 15
  - clients.app.calls.service.breaker.opens >= 15

variants:
  # After the probe, 5% of calls go through for 6 s, then 25% for 6 s, then all.
  ramp:
    clients.app.calls.service.breaker.ramp: { steps: [5%, 25%, 100%], every: 6s }
    expect:
      - recovered == 1
      - services.service.crashes == 0
      - clients.app.calls.service.breaker.opens == 1
      - effectiveDowntime < 20s

  # Staying open until the service is warm enough works too, if you know how long that takes.
  longer-open:
    clients.app.calls.service.breaker.openFor: 17s
    expect:
      - recovered == 1
      - services.service.crashes == 0

  # Without a breaker, the service meets its full load each time that it starts.
  no-breaker:
    clients.app.calls.service.breaker: none
    expect:
      - recovered == 0
      - services.service.crashes >= 15
