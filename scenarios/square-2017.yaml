# After Square, 16 March 2017. Source: https://developer.squareup.com/blog/incident-summary-2017-03-16/
#
# An authentication service retried a contended transaction up to 500 times with no wait. A deployment next to it set
# that off, and undoing the deployment did not help. Lowering the retry limit did.
#
# The loop: the more transactions are running, the slower each is; the slower each is, the fewer commit in a second;
# and every loser starts again at once, so it stays in the crowd.
#
# The mechanism and the 500 come from the incident. Every other number is fitted, and a slowdown stands in for the
# deployment.
version: 1
name: square-2017
description: >
  A contended transaction is retried up to 500 times with no wait, and the storm outlives its trigger until the limit
  is cut. It follows Square's outage of March 2017, with fitted numbers.
duration: 2m
slo: { success: 80% } # even on a good day, one first attempt in twenty loses its race

clients:
  logins:
    traffic: [{ kind: poisson, rate: 20/s }]
    calls:
      store:
        retry: { attempts: 500, on: [409] }

services:
  store:
    workers: unlimited
    latency: 2ms
    latencyPerInFlight: 1ms
    contention: optimistic

faults:
  - { kind: slowdown, target: store, at: 10s, for: 10s, factor: 40 }

actions:
  - { kind: policy, target: clients.logins.calls.store, at: 80s, retry: &few { attempts: 5, on: [409] } }

expect:
  - recovered == 1
  - recoveredAt > 78s
  - recoveredAt < 88s
  - incidentAmplification > 30

variants:
  # The trigger ends at 20 s, and that is all.
  rollback-only:
    actions: []
    expect:
      - recovered == 0
      - effectiveDowntime > 105s

  # With five attempts from the start, the trouble ends a few seconds after its trigger.
  low-limit:
    actions: []
    clients.logins.calls.store.retry: *few
    expect:
      - recovered == 1
      - recoveredAt < 32s
