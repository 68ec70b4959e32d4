# A bystander goes down with a service that it never calls.
#
#   browsers -> catalogue -> database, then search
#   checkout --------------> database
#
# Search fails for 20 s. The browsers retry, and each retry makes the catalogue run its database query again before it
# finds that search is still broken. That is more than the database's 20 connections can serve. Checkout shares those
# connections, so it times out and retries too, and the two keep the database full after search is back.
version: 1
name: shared-pool-cascade
description: >
  Retries against a broken search service fill a shared database pool and take down checkout, which never calls search.
  A bulkhead saves it.
duration: 60s

clients:
  browsers:
    traffic: [{ kind: poisson, rate: 150/s }]
    calls:
      catalogue:
        retry: { attempts: 4, backoff: { kind: exponential, base: 100ms }, jitter: full }
  checkout:
    traffic: [{ kind: poisson, rate: 100/s }]
    calls:
      database:
        timeout: 1s
        retry: { attempts: 3, backoff: { kind: exponential, base: 100ms }, jitter: full }

services:
  catalogue:
    workers: unlimited
    latency: 2ms
    calls:
      database: { timeout: 1s }
      search: { timeout: 1s }
  # 500 queries a second, of which 250 are used.
  database:
    workers: 20
    latency: { kind: exponential, mean: 40ms }
  search:
    workers: 50
    latency: 10ms

faults:
  - { kind: outage, target: search, at: 10s, for: 20s }

expect:
  - clients.checkout.successRate < 40%
  - services.database.wastedWork > 65%
  - recovered == 0

variants:
  # The catalogue may hold 14 of the 20 connections. Browsing still fails while search does, but checkout never notices.
  bulkhead:
    services.catalogue.calls.database.bulkhead: { limit: 14 }
    expect:
      - clients.checkout.failed == 0
      - services.catalogue.calls.database.refused.bulkhead > 4000
      - effectiveDowntime < 23s

  # Stops the extra load where it starts.
  budget:
    clients.browsers.calls.catalogue.budget: { kind: ratio, ratio: 20% }
    expect:
      - clients.checkout.failed == 0
      - services.database.incidentAmplification < 1.25
      - effectiveDowntime < 23s

  # A page without search results is no error, so nobody retries. Those pages count as degraded, not as successes.
  fallback:
    services.catalogue.calls.search.fallback: true
    expect:
      - clients.checkout.failed == 0
      - usersWithErrors == 0
      - degraded > 2700
