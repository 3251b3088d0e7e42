pin:
  - iso_week-bf8228 # gives the last days of December the date's year
  - year_length-bd31e0 # forgets the rule of 100 years
  - iso_week-ed2959 # goes by Friday
  - year_length-fcfbbb # harmless, since a year divisible by 400 starts on a Saturday
  - iso_week-82e476 # harmless, since Thursday is at most 3 days past the year's end
  - iso_week-89cebd # harmless, since days 1 to 3 are all in week 1
# These only spell "the rule of 400 years does not matter" in other ways, or rest on the year being positive.
veto: [year_length-032ca2, year_length-ed3942, year_length-279366, year_length-278fb8, year_length-b12eb0,
  year_length-fbb8c5, year_length-4a6f81, year_length-b4a493, year_length-34b710, year_length-3a5473]
publish: 10
