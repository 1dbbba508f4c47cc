names: [Sicilian, Sicilianu, Siciliano]
relatives: [ita]
spelling: std
own_endings: [u, ù]
foreign_endings: [o, ò]
