# A payment provider crashes with 10,000 payments under way. Left alone, it is back in 45 s.
#
# Each caller tries four times, a second apart, so the provider takes four waves of 10,000 at 0, 1, 2 and 3 s.
# Those waves cost it only 3 s. The rest of the harm comes half a minute later, when the users press Pay again and
# every press is four attempts. That is more than a recovering provider can absorb, so it loses its progress, the users
# fail again, and the round repeats until they have drifted far enough apart.
#
#   retrystorm run payment-outage        the outage, against the same one with no retries
#   retrystorm compare payment-outage    the variants below, side by side
version: 1
name: payment-outage
description: >
  10,000 payments fail together when the provider crashes. Left alone it is back in 45 s, but naive retry keeps it
  down for 3 minutes (the recovery and resubmit settings are fitted to give that).
duration: 6m

clients:
  # The payments that were under way at the crash.
  checkout:
    traffic:
      - { kind: burst, count: 10000, at: 0s }
    # A user whose payment failed tries again, for as long as it takes. The delay is fitted.
    resubmit:
      after: { kind: uniform, min: 25s, max: 35s }
    calls:
      payments:
        timeout: 2s
        retry:
          attempts: 4 # the first attempt and three retries
          backoff: { kind: fixed, base: 1s }
  # Ordinary traffic, which goes on arriving and feels the outage too.
  shoppers:
    traffic:
      - { kind: poisson, rate: 20/s }
    calls:
      payments:
        timeout: 2s
        retry:
          attempts: 4
          backoff: { kind: fixed, base: 1s }

services:
  payments:
    workers: 400
    latency: { kind: lognormal, p50: 40ms, p99: 150ms }
    queue: { limit: 10000 }
    # It needs 45 s of progress to come back, and answers 503 until then. It can turn away 1,500 requests a second
    # at no cost; each one beyond that undoes 2 ms of progress. Tolerance and setback are fitted.
    recovery: { duration: 45s, tolerance: 1500/s, setback: 2ms }

faults:
  # With no `for`, the crash is over at once and recovery begins.
  - { kind: outage, target: payments, at: 0s }

expect:
  - services.payments.downtime > 165s
  - services.payments.downtime < 195s
  - effectiveDowntime > 160s
  - incidentAmplification > 15
  - usersWithErrors > 13000
  - recovered == 1

variants:
  # The provider is left alone and is back on time, but all 10,000 users see an error.
  no-retry:
    clients.*.calls.payments.retry: { attempts: 1 }
    expect:
      - services.payments.downtime < 46s
      - effectiveDowntime < 49s
      - usersWithErrors > 10000

  # The other four keep trying with waits that double from 100 ms to 30 s, so nobody sees an error or presses Pay
  # again. They differ only in jitter.

  # Without jitter the 10,000 stay in step, and each wave undoes up to 20 s of progress.
  no-jitter:
    clients.*.calls.payments.retry:
      { attempts: unlimited, backoff: &doubling { kind: exponential, base: 100ms, cap: 30s }, jitter: none }
    expect:
      - services.payments.downtime > 104s
      - services.payments.downtime < 116s
      - usersWithErrors == 0

  # Half of each wait is random, which is enough to break up the waves.
  equal-jitter:
    clients.*.calls.payments.retry: { attempts: unlimited, backoff: *doubling, jitter: equal }
    expect:
      - services.payments.downtime > 54s
      - services.payments.downtime < 60s
      - usersWithErrors == 0

  # All of each wait is random. The provider is back about 10 s later than if nobody had retried.
  full-jitter:
    clients.*.calls.payments.retry: { attempts: unlimited, backoff: *doubling, jitter: full }
    expect:
      - services.payments.downtime > 52s
      - services.payments.downtime < 57s
      - usersWithErrors == 0

  # Each wait is drawn from 100 ms up to three times the last. Waits grow more slowly that way, so the load takes
  # longer to fall under the provider's tolerance.
  decorrelated-jitter:
    clients.*.calls.payments.retry: { attempts: unlimited, backoff: *doubling, jitter: decorrelated }
    expect:
      - services.payments.downtime > 74s
      - services.payments.downtime < 90s
      - usersWithErrors == 0
