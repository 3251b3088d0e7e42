# The Hutter Prize's judging rules. The page and its calculator take every figure from this file.
# Whole numbers may have separators (1,234,567 or 1 234 567); sizes may have a unit (GB, GiB, ...).
# Text is shown as typed. Put it in quotes if it holds ": " or " #".
format_version: 1

authority: https://www.hutter1.net/prize/hrules.htm
as_of: 2026-11

prize:
  corpus: enwik9
  fund_eur: 500,000
  least_improvement_percent: 1
  # How many times a separate decompressor counts in S, unless it is also the compressor.
  decompressor_multiplier: 2
  comment_days: 30

corpora:
  - name: enwik9
    size: 1,000,000,000
    sha256: 159b85351e5f76e60cbe32e04c677847a9ecba3adc79addab6f4c6c7aa3744bc
  - name: enwik8
    size: 100,000,000
    sha256: 2b49720ec4d78c3c9fabaee6e4179a5e997302b3a70029f30f2d582218c024a8

# For each program, the compressor and the decompressor alike.
limits:
  # Divided by the machine's single-core Geekbench score, this gives the hours allowed.
  score_hours: 70,000
  geekbench_version: 5
  cores: 1
  memory: 10 GiB
  disk: 100 GB
  platforms: [linux-x86, linux-x86_64, windows-x86, windows-x86_64]

# The prize's own machines.
machines:
  - geekbench_score: 1,427
  - geekbench_score: 1,310

container:
  memory: 16 GiB
  processes: 4,096
  descriptors: 65,536
  uid: 65532
  systems: [ubuntu-20.04, ubuntu-22.04, ubuntu-24.04]
  default_system: ubuntu-22.04

# The names and their order are fixed, because results report them. The wording is yours.
stages:
  - name: common_image
    purpose: Prepares the system image that the later stages start from.
  - name: host_security
    purpose: Confirms that the judging machine confines a container, before it opens anything of the entrant's.
  - name: submission_package
    purpose: Checks the manifest, the argument files and the source package.
  - name: geekbench
    purpose: Establishes the machine's score, which sets the time limit.
  - name: submitted_validation
    purpose: Checks that the submitted executable has the format that the manifest declares.
  - name: submitted_decompression
    purpose: Restores the corpus from the submitted archive, and compares it with the original.
  - name: compressor_build
    purpose: Installs the entry's libraries, then builds its programs from source with no network.
  - name: compressor_validation
    purpose: Checks the format of the rebuilt compressor.
  - name: decompressor_validation
    purpose: Checks the format of the rebuilt decompressor, if the entry has a separate one.
  - name: compression
    purpose: Runs the rebuilt compressor on the corpus.
  - name: generated_validation
    purpose: Checks the archive that this run wrote.
  - name: generated_decompression
    purpose: Restores the corpus again, if the new archive or the rebuilt decompressor differs from the submitted one.

# Oldest first. The first is the baseline, and the last is the record to beat.
# `size` is S in bytes. Leave out `compressor`, `archive` or `paid_eur` where it is not known.
records:
  - date: 2019-07-04
    author: Alexander Rhatushnyak
    program: phda9v1.8
    size: 116,673,681
  - date: 2021-05-31
    author: Artemiy Margaritov
    program: starlit
    compressor: 401,505
    archive: 114,951,433
    size: 115,352,938
    paid_eur: 9,000
  - date: 2023-07-16
    author: Saurabh Kumar
    program: fast cmix
    archive: 113,746,218
    size: 114,156,155
    paid_eur: 5,187
  - date: 2024-02-02
    author: Kaido Orav
    program: fx-cmix
    archive: 112,142,259
    size: 112,578,322
    paid_eur: 6,911
  - date: 2024-09-03
    author: Kaido Orav, Byron Knoll
    program: fx2-cmix
    compressor: 441,463
    archive: 110,351,665
    size: 110,793,128
    paid_eur: 7,950
  - date: 2026-06-26
    author: Ibrahim Marcouch, Kaido Orav
    program: cmix-lex
    compressor: 470,599
    archive: 109,201,040
    size: 109,671,639
    paid_eur: 5,050
  - date: 2026-07-19
    author: David Freelan
    program: cmix-obias
    size: 108,521,870
    paid_eur: 5,240
  - date: 2026-07-24
    author: Vladimir Ivanov
    program: fx2-cmix-T
    compressor: 3,428,474
    archive: 96,996,198
    size: 100,424,672
    paid_eur: 37,300
