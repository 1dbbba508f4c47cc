names: [English, Inglese, Ngrisi, Anglèis]
