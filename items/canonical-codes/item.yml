use: contest
