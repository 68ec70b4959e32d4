# Retries that you did not know you had.
#
# There is one caller and one service here, but three pieces of code on the way retry: the application's own loop (3
# attempts), the vendor's SDK inside it (3), and the HTTP client inside that (5). Each attempt of one is a whole call of
# the next, so an outage gets 3 × 3 × 5 = 45 attempts for each operation.
#
# The service is down for the whole run, and the traffic stops early, so that the counts are exact.
version: 1
name: nested-retries
description: >
  An application, an SDK and an HTTP client each retry the same request, which makes 3 × 3 × 5 = 45 attempts. The run
  says which layer adds what.
duration: 60s

clients:
  app:
    traffic: [{ kind: poisson, rate: 20/s, until: 30s }]
    calls:
      vendor:
        retry: { attempts: 3, backoff: { kind: fixed, base: 1s } }
        # Further layers on the same hop, outermost first.
        via:
          sdk:
            retry: { attempts: 3, backoff: { kind: exponential, base: 500ms }, jitter: full }
          http:
            retry: { attempts: 5, backoff: { kind: exponential, base: 50ms } }

services:
  vendor:
    workers: 20
    latency: 50ms

faults:
  - { kind: outage, target: vendor, at: 0s, for: 60s }

expect:
  - amplification == 45
  - clients.app.calls.vendor.amplification == 3
  - clients.app.calls.vendor.via.sdk.amplification == 3
  - clients.app.calls.vendor.via.http.amplification == 5

variants:
  # Removing the retry that you can see still leaves 3 × 5.
  no-app-retry:
    clients.app.calls.vendor.retry: { attempts: 1 }
    expect:
      - amplification == 15

  # Only the SDK retries.
  one-layer:
    clients.app.calls.vendor.retry: { attempts: 1 }
    clients.app.calls.vendor.via.http.retry: { attempts: 1 }
    expect:
      - amplification == 3

  # Where the inner layers cannot be changed, a deadline around them all cuts them short.
  deadline:
    clients.app.calls.vendor.deadline: 2s
    expect:
      - amplification > 10
      - amplification < 11
