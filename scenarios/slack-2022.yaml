# After Slack, 22 February 2022. Source: https://slack.engineering/slacks-incident-on-2-22-22/
#
# Caches were emptied, and each miss became a query to every shard of a database. The queries timed out, so the caches
# could not refill. Operators throttled the traffic, which helped; raised the limit too far, which brought the overload
# back; and then recovered by raising it in small steps.
#
# Only the mechanism comes from the report. Every number here is fitted, and hours are shortened to minutes. As written,
# the throttle is lifted in one step; the variant small-steps is the way out.
version: 1
name: slack-2022
description: >
  An emptied cache overloads the database that must refill it. Lifting the throttle in one step relapses and small
  steps recover, as in Slack's outage of February 2022, with fitted numbers.
duration: 2m

clients:
  users:
    traffic: [{ kind: poisson, rate: 200/s }]
    calls:
      web: {}

services:
  # With a full cache, 10 requests a second reach the database. With an empty one, all 200 do.
  web:
    workers: unlimited
    latency: 2ms
    cache: { hitRate: 95%, entries: 800 }
    calls:
      database:
        route: all
        timeout: 1s
        retry: { attempts: 2 }
  # Each shard can serve 50 queries a second.
  database:
    instances: 4
    workers: 5
    latency: { kind: uniform, min: 50ms, max: 150ms }
    queue: { limit: 100 }

faults:
  - { kind: flush, target: web, at: 10s }

actions:
  # The database catches up and the cache starts to fill, but after 30 s it is only half full.
  - &throttle { kind: throttle, target: web, at: 30s, for: 30s, admit: 10% }

expect:
  - recovered == 0
  - services.web.cacheHitRate > 35% # the throttle did help
  - services.web.cacheHitRate < 60%

variants:
  # Each step lets in no more misses than the database can serve, so the cache goes on filling.
  small-steps:
    actions:
      - *throttle
      - { kind: throttle, target: web, at: 60s, for: 15s, admit: 25% }
      - { kind: throttle, target: web, at: 75s, for: 15s, admit: 50% }
    expect:
      - recovered == 1
      - recoveredAt <= 92s

  # Left alone, the cache never refills.
  no-throttle:
    actions: []
    expect:
      - recovered == 0
      - services.web.cacheHitRate < 20%
