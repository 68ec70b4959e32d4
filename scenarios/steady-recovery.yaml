# Where jitter is not enough.
#
# Jitter breaks up a crowd that failed at the same moment. Steady traffic has no crowd to break up: 500 operations a
# second with four attempts each are 2,000 attempts a second, however the waits are drawn. Only sending fewer helps.
#
# The numbers can be checked by hand. The provider absorbs 1,000 attempts a second, and each of the other 1,000 undoes
# 0.75 ms of progress. So it gains 0.25 s each second, and 45 s of recovery takes 180 s, give or take 10 s by seed.
version: 1
name: steady-recovery
description: >
  Steady traffic with three retries stretches a provider's 45 s recovery to 3 minutes. Jitter changes nothing, because
  it does not lower the number of attempts; a retry budget does.
duration: 4m

clients:
  app:
    traffic: [{ kind: poisson, rate: 500/s }]
    calls:
      provider:
        retry: { attempts: 4 }

services:
  provider:
    workers: 100
    latency: 20ms
    recovery: { duration: 45s, tolerance: 1000/s, setback: 0.75ms }

faults:
  - { kind: outage, target: provider, at: 10s }

expect:
  - services.provider.downtime > 160s
  - services.provider.downtime < 200s
  - incidentAmplification > 3.9
  - recovered == 1

variants:
  # The same attempts at other moments, and the same 3 minutes.
  full-jitter:
    clients.app.calls.provider.retry: { attempts: 4, backoff: { kind: exponential, base: 100ms }, jitter: full }
    expect:
      - services.provider.downtime > 160s
      - services.provider.downtime < 200s
      - incidentAmplification > 3.9

  # One retry fewer leaves an excess of 500 a second: 45 s / (1 - 0.375) = 72 s.
  three-attempts:
    clients.app.calls.provider.retry.attempts: 3
    expect:
      - services.provider.downtime > 68s
      - services.provider.downtime < 77s

  # Retries may add 20% to the traffic, which the provider can absorb once the budget saved in the healthy seconds is
  # spent. A lone failure still gets all four attempts.
  budget:
    clients.app.calls.provider.budget: { kind: ratio, ratio: 20%, window: 10s, floor: 0/s }
    expect:
      - services.provider.downtime < 48s
      - incidentAmplification < 1.3
