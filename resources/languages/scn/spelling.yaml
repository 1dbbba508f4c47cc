# The steps are described in config/README.md. No native speaker has checked these rules.

# What `standardise` must leave alone, and how it tells Sicilian from a quotation.
guards:
  keep:
    - (?:EU|PRI|PIR|CCI|Bell[aiu]|Pensa)\b  # Acronyms, and surnames that may open a sentence.
    # A word that is spoken of.
    - (?<=(?i:\b(?:pa(?:lor|rol)a|tèrmini|termini|pr[ou]n[ou]mu|avverbiu|cungiunzioni)) )[\w']+(?:[,.;:)]| (?:signìfica|significa|voli diri)\b)
    - Io (?:è|e')(?!\w)  # Jupiter's moon.
    - (?i)'un po'|(?<='un )po'  # "Cannot", or "a little" in quotation marks.
    - (?i)non(?<=\bqua non)|non grat[ao]\b
    - (?:non|io|bell|pens)(?<=[\w),:] (?:Il|L[aeo]|Un[ao]?|Chi|Se|Ma)( \p{Ll}+){1,3})  # In an Italian title.
    # cu' is "with" as often as "who": change it only where a neighbour shows which.
    - (?i)cu'(?<!(?:^|(?<!\.\w)[.!?:«“"(]|\b(?:[ae]|di|pp?i|cc?u|ca|c'è))\s*cu')(?! ?(?:è|fu|era|h?avi|n[ou]n|cc?i|[mtsv]i)\b)
    - "[Cc]u' ?(?:\\p{Lu}\\p{Ll}|\\d|'?(?:l[uai]?|[uai]|n[ua]?|un|m[eèi]a?|[ts][oò]|tia|[ij]dd[uai]|tutt[uai])\\b)"
    - ch'[iîê]\b  # "With the".
    - e' \w{3,}i\b  # "To the".
    - iu(?<=\bnn?[ie] iu)|iu a\b  # "Went".
    - (?i)su'(?<=\b(?:[ij][ou]|eu) (?:n[ou]n )?su')|su' \w+[ai]t?u\b  # "I am", and si lu.
    - (?<=\w')[âêô]  # Half of a contraction that the tables lack.
  own_words:
    - '\w{2,}[uù]|\w*(?:(?<!^a)dd[aiu]|ḍ|[âêîôû])\w*|ç\w+'
    - lu|cu|ca|pi|ppi|nun|nn?[ia]|ntr?a|jo|cc[aài]|cc'.+|p(?:ic|ir)chì|[ae]vi|sempri
  foreign_words:
    # Hardly a Sicilian word ends in an unstressed o or e, or in a consonant.
    - (?!(?:non|pir|n?un|unn|in|ed|ad|io|no|[mtsv][eo]|po)$)\p{Ll}{2,}[oeb-df-hk-np-tv-z]
    - (?i)il|the|che|della|nella|alla|più|perché|gli|questa|sei|hai|ho|de|et
  shared_words:
    - non|io|po'|bell(?:[ai]|issim[ai])|pens\w+
  clipped_words:
    - "'(?:[uaioeâêô]|n[aui]?|[nm][b-df-hj-np-tv-z]\\w*|s[st][uai])"
    - (?:du|fa|va|vo|di|de|da|ne|sta|a|i|o|u)'

std:
  - standardise:
      words:
        {"cc'è": "c'è", "cc'e'": "c'è", "c'e'": "c'è", "'un": nun, "'unn": nun, "cu'": cui, "ch'": chi,
         "su'": sunnu, "me'": mè, "po'": pò, "si'": sì, "so'": sò, "to'": tò, "e'": è,
         cchiù: chiù, cci: ci, io: jo, iu: jo, eu: jo, iju: jìu, non: nun, pri: pi, pir: pi,
         picchì: pirchì, oi: oggi, oj: oggi, peju: peggiu, soccu: zoccu}
      elisions: {"ch'": chi}
      # Each stem comes with its Sicilian endings, which Bellini, bellicu and Pensacola lack.
      parts:
        'ç(?=ç?[iìîeè])': c
        '^bell(?=(?:[uai]|izz[ai]|[iì]ssim[uai])$)': bedd
        '^crij(?=\w*[aiuàìù]$)': crid
        '^nsign(?=\w*[aiuàìòù]$)': nzign
        '^(p[ei])ns(?=(?:[uaiòà]|[aà][ui]|(?:[aà][mnrstv]|[eèi]r|ier(?=u)|i[oòuù]n|[uù]s)\w*[aiuà])$)': '\1nz'

# After `std`.
full:
  - standardise:
      words:
        <<:
          - &articles
            {ô: a lu, â: a la, ê: a li, ôn: a un,
             cû: cu lu, cô: cu lu, câ: cu la, chî: cu li, chê: cu li,
             dû: di lu, dô: di lu, dâ: di la, dî: di li, dê: di li,
             pû: pi lu, pô: pi lu, pâ: pi la, pî: pi li, pê: pi li,
             nnû: nni lu, nnô: nni lu, nnâ: nni la, nnî: nni li, nnê: nni li,
             ntû: nta lu, ntô: nta lu, ntâ: nta la, ntî: nta li, ntê: nta li,
             ntrû: ntra lu, ntrô: ntra lu, ntrâ: ntra la, ntrî: ntra li, ntrê: ntra li}
          - &clitics
            {mû: mi lu, mâ: mi la, mî: mi li, "m'û": mi lu, "m'â": mi la, "m'î": mi li,
             tû: ti lu, tâ: ti la, tî: ti li, "t'û": ti lu, "t'â": ti la, "t'î": ti li,
             sû: si lu, sâ: si la, sî: si li, "s'û": si lu, "s'â": si la, "s'î": si li,
             nû: ni lu, nâ: ni la, nî: ni li, "n'û": ni lu, "n'â": ni la, "n'î": ni li,
             vû: vi lu, vâ: vi la, vî: vi li, "v'û": vi lu, "v'â": vi la, "v'î": vi li,
             ciû: ci lu, ciâ: ci la, cî: ci li, "ci'û": ci lu, "ci'â": ci la, "c'î": ci li,
             cciû: ci lu, cciâ: ci la, ccî: ci li, "cci'û": ci lu, "cci'â": ci la, "cc'î": ci li,
             ciî: ci li, "ci'î": ci li, cciî: ci li, "cci'î": ci li}
          - &have_to {hê: haiu a, hâ: havi a, hannâ: hannu a}
        amâ: avemu a
        atâ: aviti a
  - strip_accents: àèìòùáéíóúâêîôûãõ

# The Napizia tokenizer as the Sicilian paper ran it. Its guesses are kept, since they define the scores:
# ê dinari is read as a verb, De Roberto becomes di li roberto, a capital Ô or Â is not expanded, and the
# word after an apostrophe escapes the tables. There is no detokenizer.
tokenized:
  - lowercase_except: ÂÊÎÔÛ
  - words: {"po'": po, "vo'": vo, "me'": me, "to'": to, "so'": so}
  - phrases:
      cu un(?<!\Scu un)(?!\S): c'un
      di un(?<!\Sdi un)(?!\S): d'un
      '" "': '"'
      "' ": "'"  # So the word after an apostrophe escapes the tables.
      "'(?:è|e')(?!\\S)": "' e'"
      # Before what looks like an infinitive, these two mean "have to".
      â(?<!\Sâ)(?= \S*[aàáiìí]ri(?!\S)): havi a
      ê(?<!\Sê)(?= \S*[aàáiìí]ri(?!\S)): haiu a
  - words: *clitics
  - letters: {á: à, é: è, í: ì, ó: ò, ú: ù}
  - words:
      {è: "e'", sì: "si'", "c'è": "c'e'", "n'è": "n'e'",
       # Contractions whose circumflex is presumed forgotten. A word with another accent is not one.
       co: cu lu, che: cu li, do: di lu, de: di li, pu: pi lu, pa: pi la, pe: pi li,
       nno: nni lu, nnu: nni lu, nne: nni li, nto: nta lu, ntu: nta lu, nte: nta li,
       ntro: ntra lu, ntre: ntra li, "on": a un, cun: "c'un", dun: "d'un", pun: "p'un",
       nnun: nni un, ntun: nta un, ntrun: ntra un, he: haiu a, hanna: hannu a}
  - strip_accents: àèìòùäëïöüç
  - words:
      {<<: [*articles, *have_to], "'u": lu, "'a": la, "'i": li, "'n": in, n: in,
       cchiu: chiu, cci: ci, dopu: doppu, libru: libbru, non: nun, peggiu: peju, pir: pi, pri: pi,
       pirchi: picchi, soccu: zoccu, sunu: sunnu,
       ntûn: nta un, ntôn: nta un, ntrûn: ntra un, ntrôn: ntra un,
       cûn: "c'un", dûn: "d'un", pûn: "p'un", nnûn: "nn'un"}
  - strip_accents: âêîôû
  - letters: {"'": "' "}

# Folds under which the usual ways of writing a word meet.
folded:
  - words: {<<: [*articles, *clitics, *have_to], "'u": lu, u: lu, "'a": la, "'i": li, i: li, "'un": nun, "'unn": nun}
  - fold
  - words: {non: nun, nunn: nun, pri: pi, pir: pi, ppi: pi, picchi: pirchi, soccu: zoccu, io: ju, jo: ju, eu: ju}
  - letters: {o: u, e: i, j: i}
  - parts:
      '^h': ''  # haiu, aiu
      '^i(?=[nm][^aiu])': ''  # mpurtanti, impurtanti
      'ddr|ddh': dd  # beddru, beddu
      '(?<=[nlr])s': z  # pinsari, pinzari
      '(\p{L})\1+': '\1'  # cchiù, chiù; libbru, libru
