names: [Piedmontese, Piemontese, Piemontèis]
relatives: [ita, oci, lij, lmo]
mistaken_for: [lmo, oci]
