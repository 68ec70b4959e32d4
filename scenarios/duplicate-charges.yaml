# A timeout does not mean that nothing happened.
#
# Two faults hide a charge that went through. From 20 s, a third of the replies are lost. From 80 s, the provider is so
# slow that the caller often gives up while the charge is still running. Either way the caller sends it again, and if it
# runs out of attempts, the user presses Pay again.
#
# Twilio's billing incident of July 2013 was of this kind: charges went through, were not recorded, and were made
# again. The numbers here are made up.
version: 1
name: duplicate-charges
description: >
  Lost and late replies make a caller repeat charges that had gone through. One idempotency key for each payment stops
  every duplicate, and each common mistake with keys lets some back in.
duration: 3m

clients:
  checkout:
    traffic: [{ kind: poisson, rate: 50/s, until: 2m }]
    resubmit: { after: { kind: uniform, min: 10s, max: 20s }, limit: 3 }
    calls:
      provider:
        timeout: 1s
        retry:
          attempts: 3
          # A 409 says that a charge with the same key is still running, so it is worth asking again.
          on: [5xx, timeout, 409]
          backoff: { kind: exponential, base: 1s }
          jitter: full

services:
  provider:
    workers: unlimited
    latency: { kind: lognormal, p50: 150ms, p99: 500ms }
    sideEffect: true # each success charges a card, whether or not the caller hears of it

faults:
  - { kind: lost-replies, target: provider, at: 20s, for: 30s, rate: 33% }
  - { kind: slowdown, target: provider, at: 80s, for: 30s, factor: 6 }

expect:
  - duplicates > 1450
  - failedButCommitted > 80

variants:
  # One key for the payment, kept through every retry and every press of Pay.
  idempotent:
    clients.checkout.calls.provider.idempotencyKey: once
    expect:
      - duplicates == 0
      - services.provider.deduplicated > 1300

  # Mistake: the key is made inside the retry loop. It is as good as none.
  key-per-attempt:
    clients.checkout.calls.provider.idempotencyKey: per-attempt
    expect:
      - duplicates > 1450

  # Mistake: the key is made when Pay is pressed. Retries are safe, and the user's second try is not.
  key-per-submission:
    clients.checkout.calls.provider.idempotencyKey: per-submission
    expect:
      - duplicates > 70
      - duplicates < 180

  # Mistake: the provider forgets a key before the user comes back.
  short-key-lifetime:
    clients.checkout.calls.provider.idempotencyKey: once
    services.provider.sideEffect: { keyLifetime: 5s }
    expect:
      - duplicates > 70
      - duplicates < 180

  # Mistake: the provider stores a key only when the charge ends, so a retry that arrives before then runs too.
  no-lock:
    clients.checkout.calls.provider.idempotencyKey: once
    services.provider.sideEffect: { whileRunning: run }
    expect:
      - duplicates > 200
      - duplicates < 380

  # With no key, the caller never repeats a charge. But it shows an error for each hidden one, and the user repeats it.
  never-retry:
    clients.checkout.calls.provider.retry.unsafeWrites: never
    expect:
      - clients.checkout.calls.provider.retries == 0
      - usersWithErrors > 950
      - duplicates > 1100
