<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="pms">
  <siteinfo>
    <sitename>Model-written sample, not Wikipedia text</sitename>
    <dbname>pmswiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">Figura</namespace>
      <namespace key="10" case="first-letter">Stamp</namespace>
      <namespace key="14" case="first-letter">Categorìa</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Turin</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>1002</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Torino.jpg|thumb|Na fotografìa]]
'''Turin''' a l'é la sità pì granda dël [[Piemont]] e as treuva ai pé dj'Alp. A l'é stàita la prima capital dël Regn d'Italia, dal 1861 al 1865. Le stra dël sènter a son drite e a l'han vàire chilòmeter ëd pòrti.

== Notissie ==
Ant ël sécol passà tanti ovrié a son vnù a travajé ant le fàbriche d'automòbij. Ël sò musé egissi a l'é un dij pì amportant dël mond. Da la colin-a, quand ch'a-i é pa la nebia, as vëd tuta la pian-a.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Pò</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>1003</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Po.jpg|thumb|Na fotografìa]]
Ël '''Pò''' a l'é ël fium pì longh d'Italia. A nass sota ël [[Monvis]], a pì ëd doimila méter d'autëssa. A traversa tuta la pian-a e a finiss ant ël mar Adriàtich.

== Notissie ==
Soa eva a serv për bagné ij camp e për produve energìa elétrica. An otonn le pieuve fòrte a peulo felo seurte da j'àrgin.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Monvis</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>1004</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Monviso.jpg|thumb|Na fotografìa]]
Ël '''Monvis''' a l'é na montagna àuta 3841 méter, davzin al confin con la Fransa. Për soa forma ëd piràmide as arconòss da motobin lontan. J'antich a chërdìo ch'a fussa la ponta pì àuta dj'Alp.

== Notissie ==
La prima scalà a l'é stàita fàita da doi anglèis con doe guide fransèise. D'istà tanta gent a fa ël gir dla montagna a pé an tre di.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Bagna càuda</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>1005</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Bagna cauda.jpg|thumb|Na fotografìa]]
La '''bagna càuda''' a l'é na sàussa fàita con aj, euli e anciove. As fa cheuse a feu bass për almanch mes'ora, sensa fela beuje. As mangia con le verdure dl'invern, dzortut card e povron.

== Notissie ==
Ij campagnin a la prontavo për festegé la fin dla vendëmmia. A la fin quaidun a buta n'euv ant lòn ch'a resta ant ël fojòt.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Ris</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>1006</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Riso.jpg|thumb|Na fotografìa]]
Ël '''ris''' a l'é coltivà ant le provinse ëd Vërsèj e ëd Noara da pì ëd sinch sécoj. An primavera ij camp a son quatà d'eva e a smijo un gran lagh. Na vòlta le fomne a gavavo j'erbe grame con le man, da la matin a la sèira.

== Notissie ==
Ancheuj tut ël travaj a l'é fàit da le màchine. La racòlta a ancamin-a a stèmber e a dura fin-a a la fin d'otóber.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Trìfola</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>1007</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Tartufo.jpg|thumb|Na fotografìa]]
La '''trìfola''' a l'é un bolè ch'a chërs sota tèra, davzin a le rèis dj'erbo. Cola bianca d'Alba a l'é la pì ràira e la pì cara. Ij sërcador a van ant ij bòsch ëd neuit con un can amaestrà.

== Notissie ==
Gnun a dis a j'àutri ij pòst andoa ch'a la treuva. As taja a fëtte sutile an sij tajarin o an s'j'euv.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Stambèch</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>1008</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Stambecco.jpg|thumb|Na fotografìa]]
Lë '''stambèch''' a l'é na crava servaja ch'a viv an àuta montagna. Ij mas-cc a l'han ëd còrn ch'a peulo esse longh fin-a a un méter. Dosent agn fa a j'ero restane mach sent, për colpa dla cassa.

== Notissie ==
Ël parch nassional dël Gran Paradis a l'é nassù ant ël 1922 për protegg-lo. D'invern a cala pì an bass për sërché l'erba sota la fiòca.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Avija</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>1009</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Ape.jpg|thumb|Na fotografìa]]
L''''avija''' a l'é n'inset ch'a viv an famije motobin numerose. An minca famija a-i é na sola argin-a, ch'a fa tuti j'euv. J'ovriere a vòlo da na fior a l'àutra për cheuje ël nétar.

== Notissie ==
Con na sòrt ëd bal a mostro a le compagne la diression dël mangé. L'òm a j'anleva da milen-e d'agn për avèj l'amel e la sira.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Lun-a</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>1010</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Luna.jpg|thumb|Na fotografìa]]
La '''Lun-a''' a l'é l'ùnich satélit natural dla Tèra. A l'ha pa ëd lus pròpia, ma a arflet cola dël Sol. A fa un gir antorna al nòstr pianeta an pòch pì ëd vintesset di.

== Notissie ==
Soa fòrsa d'atrassion a fa monté e calé ël livel dël mar. Ij prim òm a l'han marciaje ansima ant ël mèis ëd luj dël 1969. Ij vej a la vardo ancora prima d'ambotijé ël vin.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Castagn</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>1011</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Castagno.jpg|thumb|Na fotografìa]]
Ël '''castagn''' a l'é n'erbo ch'a peul vive për vàire sécoj. Ij sò frut a son sarà ant na scòrsa pien-a dë spin-e. Për le famije pòvre dle valade la farin-a ëd castagne a pijava ël pòst dël pan.

== Notissie ==
Ël bòsch a resist a l'umidità e as deuvra për fé paj, trav e botaj. Le feuje sëcche a servìo da let për le vache ant la stala.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Bicicleta</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>1012</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Bicicletta.jpg|thumb|Na fotografìa]]
La '''bicicleta''' a l'é un veìcol a doe roe ch'as bogia con la fòrsa dle gambe. Ij prim modej a l'avìo nì pedaj nì fren. Na caden-a a pòrta ël moviment a la roa daré.

== Notissie ==
A costa pòch, a fa nen ëd rumor e a spòrca nen l'aria. Vàire sità a l'han costruì ëd piste riservà ai ciclista.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Lenga piemontèisa</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>1013</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Lingua piemontese.jpg|thumb|Na fotografìa]]
Ël '''piemontèis''' a l'é na lenga romanza parlà ant ël nòrd-òvest dl'Italia. Ij document ëscrit pì antich a son ëd prédiche dl'età ëd mes. Tante paròle a smijo pì al fransèis che a l'italian.

== Notissie ==
J'emigrant a l'han portalo ëdcò an Argentin-a, andoa quaidun a lo parla ancora. Ij giovo a lo capisso, ma a lo deuvro sempe ëd meno.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Cicolata</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>1014</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Cioccolato.jpg|thumb|Na fotografìa]]
La '''cicolata''' as oten da le smens dël cacao, brusatà e masinà. A l'é rivà an Euròpa da l'América con le nav spagneule. Al prinsipi as beivìa càuda e mach ij nòbij a podìo comprela.

== Notissie ==
Quand ël cacao a mancava, ij pastissé a l'han mës-cialo con le ninsòle.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Fiòca</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>1015</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[Figura:Neve.jpg|thumb|Na fotografìa]]
La '''fiòca''' as forma ant le nìvole quand la temperatura a cala sota zero. Minca cristal ëd giassa a l'ha ses ponte. An sij camp a protegg ël gran dal frèid ëd la neuit.

== Notissie ==
An sij pendiss tròp drit a peul dëstachesse e provoché na valanga. Quand ch'a fond, a ampiniss ij fium e le sorgiss.

[[Categorìa:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Piemontèis</title>
    <ns>0</ns>
    <id>16</id>
    <redirect title="Lenga piemontèisa" />
    <revision>
      <id>1016</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">#REDIRECT [[Lenga piemontèisa]]</text>
    </revision>
  </page>
</mediawiki>
