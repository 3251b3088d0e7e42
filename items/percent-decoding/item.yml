pin:
  - hex_value-c3c189 # harmless, since the letter is less than twice 'a'
  - unquote-7d2461 # harmless, since the two digits share no bit
  - unquote-feb7d1 # misses an escape at the very end
  - hex_value-1061dd # takes capital letters only
