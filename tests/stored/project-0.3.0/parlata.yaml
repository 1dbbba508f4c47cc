languages:
  uno:
    sources:
      books: {type: parallel, partner: duo, path: pairs.tsv, licence: CC0, redistributable: true}
    models: [tiny]
recipes:
  tiny:
    base: {width: 16, feed_forward: 16, encoder_layers: 1, decoder_layers: 1, vocabulary: 150}
    stages: [{max_steps: 4}, {max_steps: 4, learning_rate: 0.00005}]
    beam: 1
