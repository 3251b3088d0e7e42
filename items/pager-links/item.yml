publish: 10
pin:
  - links-a8b223 # harmless, since `first` is never 3 by then
  - links-0b05da # harmless, since `last` is never `pages - 2` by then
  - links-753597 # puts dots for a single page
  - links-ac83b4 # shows an only page twice
