format_version: 1
authority: https://example.org/rules
as_of: 2031-03
prize:
  corpus: sample
  fund_eur: 80,000
  least_improvement_percent: 2.5
  decompressor_multiplier: 3
  comment_days: 45
corpora:
  - name: sample
    size: 77,000,000
    sha256: abababababababababababababababababababababababababababababababab
  - name: excerpt
    size: 7,700
    sha256: cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd
limits:
  score_hours: 9,100
  geekbench_version: 6
  cores: 4
  memory: 3 GiB
  disk: 55 GB
  platforms: [linux-x86]
machines:
  - geekbench_score: 2,222
container:
  memory: 7 GiB
  processes: 1,111
  descriptors: 3,333
  uid: 4321
  systems: [debian-12, debian-13]
  default_system: debian-13
stages:
  - {name: common_image, purpose: Step A.}
  - {name: host_security, purpose: Step B.}
  - {name: submission_package, purpose: Step C.}
  - {name: geekbench, purpose: Step D.}
  - {name: submitted_validation, purpose: Step E.}
  - {name: submitted_decompression, purpose: Step F.}
  - {name: compressor_build, purpose: Step G.}
  - {name: compressor_validation, purpose: Step H.}
  - {name: decompressor_validation, purpose: Step I.}
  - {name: compression, purpose: Step J.}
  - {name: generated_validation, purpose: Step K.}
  - {name: generated_decompression, purpose: Step L.}
records:
  - date: 2030-01-15
    author: Ada
    program: first
    size: 10,000,000
  - date: 2031-03-20
    author: Zoë
    program: second
    compressor: 60,000
    archive: 7,940,000
    size: 8,000,021
    paid_eur: 15,900
