publish: 9
pin:
  - sort-329648 # harmless, since `most` starts at `left` and only grows
  - sort-b0851b # harmless: a value that ties with the least cannot be a new greatest
  - sort-0979eb # harmless, since no value beats itself
# Each gives the same loop as the last pin, and one answer would give away the others.
veto: [sort-d1849f, sort-59f81c]
