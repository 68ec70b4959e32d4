# Obeying Retry-After is not enough when everyone is told the same time.
#
# A batch sends 2,000 jobs in 2 s to an API that lets in 100 a second. The API answers the rest with a 429 whose
# Retry-After names the next multiple of 5 s. Each job has ten attempts. As written it ignores the header, and uses them
# all up within about 4 s.
version: 1
name: retry-after
description: >
  A batch of 2,000 jobs meets a rate limit. Ignoring Retry-After loses most of them, obeying it brings them all back at
  the same instant, and obeying it with jitter gets every one through.
duration: 90s
slo: { latency: 60s } # a batch job may take its time

clients:
  batch:
    traffic: [{ kind: burst, count: 2000, at: 0s, over: 2s }]
    calls:
      api:
        retry:
          attempts: 10
          backoff: { kind: exponential, base: 100ms, cap: 500ms }
          retryAfter: ignore

services:
  api:
    workers: 50
    latency: { kind: lognormal, p50: 30ms, p99: 120ms }
    rateLimit: { rate: 100/s, burst: 100, retryAfter: { every: 5s } }

expect:
  - successRate < 36%
  - amplification > 8

variants:
  # Every 5 s they all arrive together. 100 get in, and the API then stands idle until the next wave. After nine waves,
  # 800 jobs are out of attempts.
  obey:
    clients.batch.calls.api.retry.retryAfter: obey
    expect:
      - successRate > 55%
      - successRate < 62%
      - lastSuccessAt > 45s

  # Each waits as asked, and then up to 4 s more, so the API is kept busy all the time.
  obey-with-jitter:
    clients.batch.calls.api.retry.retryAfter: &jittered { kind: jitter, max: 4s }
    expect:
      - failed == 0
      - amplification < 3.2
      - lastSuccessAt < 30s

  # The header does not extend a deadline. A job that could not be sent again in time fails at once.
  deadline:
    clients.batch.calls.api.retry.retryAfter: *jittered
    clients.batch.calls.api.deadline: 10s
    expect:
      - latency.max <= 10s
      - clients.batch.calls.api.refused.deadline > 800
