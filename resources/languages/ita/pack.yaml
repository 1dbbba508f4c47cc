names: [Italian, Italiano, Talianu]
