# Slips that people make with dates.
pin:
  - days_in-fcfbbb # forgets the rule of 400 years
  - days_in-4f2469 # gives August 30 days
  - payday-336e4a # ignores a short month
  - payday-b2cfff # pays on day 0
  - payday-38ef3f # counts Saturday as a working day
  - weekday-a2635d # counts March with the year before
  - days_in-d872f9 # harmless, since only the parity counts
publish: 11
