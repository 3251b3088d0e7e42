pin:
  - ages-c4d8a8 # lets a slow reply replace a newer copy
  - ages-768656 # starts a refresh for every stale request
  - ages-6c1991 # harmless, since -1 never wins the `max`
  - ages-eda41b # harmless, since no refresh begins at tick 0
  - ages-e91dab # harmless, for both of those reasons
# Each repeats a pinned mutant, or only renames "no refresh".
veto: [ages-8137a1, ages-4a6f81, ages-b4a493, ages-6adc86, ages-03a2a5, ages-4d8755]
publish: 10
