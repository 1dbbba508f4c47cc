names: [Sicilian, Sicilianu, Siciliano]
relatives: [ita]
