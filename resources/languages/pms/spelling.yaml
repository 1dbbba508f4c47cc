# Folds under which speakers' spellings meet the standard one. No native speaker has checked them.
# There is no `std`: a plain u or o stands for two sounds, so true respelling would need a lexicon.
folded:
  - parts: {n-: n}
  - fold
  - letters: {o: u, j: i, z: s}
  - parts:
      '(\p{L})\1+': '\1'
      '(?<=[cg])h$': ''
