# What retries cost when every attempt is billed.
#
# A serverless API takes 500 requests a second. It starts to fail 5% of them, which retries hide from the users, and a
# minute later it fails them all, for 17 minutes. Three retries each are 500 × 1,020 × 3 = 1.53 million extra requests.
# Each pays for the gateway, the function, a database read, its logs and its reply, and none of them helps.
#
# Prices are the built-in AWS list prices, in US dollars. Sizes and times are made up.
version: 1
name: denial-of-wallet
description: >
  Three retries on 500 requests a second through a 17-minute outage send 1.53 million extra requests, all of them billed
  and logged. A budget removes most of that bill, and a breaker nearly all.
duration: 20m
seeds: 2 # the traffic is even, so chance hardly matters

clients:
  app:
    traffic: [{ kind: even, rate: 500/s }]
    calls:
      api:
        retry: { attempts: 4, backoff: { kind: linear, base: 100ms } }

services:
  api:
    workers: unlimited
    latency: 100ms
    # A failure adds a line to the usual one.
    logs: { linesPerAttempt: 1, linesPerFailure: 1, lineSize: 1KB }
    billing:
      prices: [api-gateway-rest, lambda, dynamodb-read, cloudwatch-logs, egress]
      memory: 1GB
      sent: 4KB

faults:
  - { kind: errors, target: api, at: 1m, for: 1m, rate: 5% }
  - { kind: errors, target: api, at: 2m, for: 17m }

# Five times the usual volume. The storm writes eight times, so it loses lines just when they are wanted.
logPipeline: { capacity: 2500/s }

# Retries hide the first minute from the error alert, and quick failures never trouble the latency alert.
alerts:
  retries: { on: retry-rate, above: 1% }
  errors: { on: error-rate, above: 1% }
  slow: { on: latency, above: 2s }

expect:
  - services.api.retries > 1525000
  - services.api.retries < 1535000
  - cost > 13.5
  - cost < 13.9
  - retryCost > 9.8
  - logs.droppedLines > 1500000
  - alerts.retries.lead > 45s
  - alerts.slow.fired == 0

variants:
  # Retries may add 20% to the traffic. That is plenty for the 5% of failures, and a fifteenth of the storm.
  budget:
    clients.app.calls.api.budget: { kind: ratio, ratio: 20%, window: 10s, floor: 0/s }
    expect:
      - services.api.retries < 105000
      - cost < 4.8
      - retryCost < 0.75
      - logs.droppedLines == 0

  # First attempts stop too, so the outage costs almost nothing. The price is up to 30 s more downtime.
  breaker:
    clients.app.calls.api.breaker: { kind: rate, failureRate: 50%, calls: 100, openFor: 30s, probes: 10 }
    expect:
      - services.api.retries < 2500
      - cost < 0.6
      - effectiveDowntime < 17m35s
      - logs.droppedLines == 0
