# A storm that hides in the total.
#
# Every query needs an answer from all 100 shards. When 15 of them run slowly for 4 s, their calls time out and are
# retried three times at once. Those shards now get four times their load, twice what they can serve, so they go on
# timing out after the cause has gone, and every query fails. Over all 100 shards the load is up by less than half.
version: 1
name: fan-out
description: >
  A 4 s blip on 15 of 100 shards becomes a lasting outage, because the retries all land on those shards. Jitter does not
  end it, nor as a rule does one 10% budget for all shards; a budget or a breaker for each shard does.
duration: 50s

clients:
  search:
    traffic: [{ kind: poisson, rate: 25/s }]
    calls:
      shard:
        route: all # one call to each shard, each retried alone
        timeout: 500ms
        retry: { attempts: 4 }

services:
  # Each can serve 50 calls a second, and is asked for 25.
  shard:
    instances: 100
    workers: 2
    latency: { kind: uniform, min: 20ms, max: 60ms }

faults:
  - { kind: slowdown, target: shard, instances: 15, at: 5s, for: 4s, factor: 10 }

expect:
  - recovered == 0
  - services.shard.worstInstance < 15
  - services.shard.worstInstanceAmplification > 3.3
  - services.shard.amplification < 1.45

variants:
  # The retries come later, but there are just as many.
  jitter:
    clients.search.calls.shard.retry: { attempts: 4, backoff: { kind: exponential, base: 100ms }, jitter: full }
    expect:
      - recovered == 0
      - services.shard.worstInstanceAmplification > 3.3

  # 10% of all calls is 250 retries a second, and they all go to the sick shards. Each shard that recovers leaves more
  # for the others, and ten or fewer get more than they can serve. Seeds differ here: most recover, late, and some do not.
  budget:
    clients.search.calls.shard.budget: { kind: ratio, ratio: 10%, window: 10s, floor: 0/s }
    expect:
      - services.shard.incidentAmplification < 1.13
      - services.shard.worstInstanceAmplification > 1.2
      - effectiveDowntime > 14s

  # The same budget, kept for each shard apart, so that no shard gets more than 1.1 times its load.
  shard-budgets:
    clients.search.calls.shard.budget: { kind: ratio, ratio: 10%, window: 10s, floor: 0/s, scope: target }
    expect:
      - recovered == 1
      - effectiveDowntime < 14s
      - services.shard.worstInstanceAmplification < 1.1

  # A shard that fails five times in a row gets nothing for 2 s, and works off its backlog meanwhile.
  shard-breakers:
    clients.search.calls.shard.breaker: &breakers { kind: consecutive, failures: 5, openFor: 2s, scope: target }
    expect:
      - recovered == 1
      - effectiveDowntime < 9s
      - clients.search.calls.shard.breaker.opens >= 15

  # With breakers, and a query that settles for 80 shards, users get thinner results in place of errors.
  partial-results:
    clients.search.calls.shard.breaker: *breakers
    clients.search.calls.shard.join: { kind: best-effort, need: 80 }
    expect:
      - failed == 0
      - clients.search.calls.shard.failed > 1000
