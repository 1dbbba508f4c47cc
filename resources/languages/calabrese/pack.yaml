names: [Calabrese, Calabrian, Calabrisi]
relatives: [scn, ita]
