<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="it">
  <siteinfo>
    <sitename>Model-written sample, not Wikipedia text</sitename>
    <dbname>itwiki</dbname>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Categoria</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Torino</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>1002</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Torino.jpg|miniatura|Una fotografia]]
'''Torino''' è la città più grande del [[Piemonte]] e si trova ai piedi delle Alpi. È stata la prima capitale del Regno d'Italia, dal 1861 al 1865. Gli antichi Romani vi fondarono una colonia militare dalla pianta quadrata.

== Descrizione ==
Le strade del centro sono dritte e hanno molti chilometri di portici. Nel secolo scorso molti operai sono venuti a lavorare nelle fabbriche di automobili. Il suo museo egizio è uno dei più importanti del mondo. L'università fu istituita all'inizio del Quattrocento.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Po</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>1003</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Po.jpg|miniatura|Una fotografia]]
Il '''Po''' è il fiume più lungo d'Italia. Nasce sotto il [[Monviso]], a più di duemila metri di altezza. Attraversa tutta la pianura e finisce nel mare Adriatico.

== Descrizione ==
Il delta ospita numerose specie protette ed è diviso fra due regioni. La sua acqua serve per irrigare i campi e per produrre energia elettrica. In autunno le piogge forti possono farlo uscire dagli argini. La navigazione commerciale è oggi limitata al tratto inferiore.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Monviso</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>1004</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Monviso.jpg|miniatura|Una fotografia]]
Il '''Monviso''' è una montagna alta {{formatnum:3841}} metri, vicino al confine con la Francia. Per la sua forma di piramide si riconosce da molto lontano. Gli antichi credevano che fosse la cima più alta delle Alpi.

== Descrizione ==
Le sue rocce verdi si formarono sul fondo di un oceano scomparso. La prima scalata è stata fatta da due inglesi con due guide francesi. D'estate molta gente fa il giro della montagna a piedi in tre giorni.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Bagna cauda</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>1005</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Bagna cauda.jpg|miniatura|Una fotografia]]
La '''bagna cauda''' è una salsa fatta con aglio, olio e acciughe. Si fa cuocere a fuoco basso per almeno mezz'ora, senza farla bollire. Si mangia con le verdure dell'inverno, soprattutto cardi e peperoni.

== Descrizione ==
Il sale e il pesce arrivavano dalla Provenza lungo antiche vie di commercio. I contadini la preparavano per festeggiare la fine della vendemmia.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Riso</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>1006</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Riso.jpg|miniatura|Una fotografia]]
Il '''riso''' è coltivato nelle province di Vercelli e di Novara da più di cinque secoli. In primavera i campi sono coperti d'acqua e sembrano un grande lago. La pianta è originaria dell'Asia e nutre metà della popolazione mondiale.

== Descrizione ==
Un tempo le donne toglievano le erbe cattive con le mani, dalla mattina alla sera. Oggi tutto il lavoro è fatto dalle macchine. La raccolta comincia a settembre e dura fino alla fine di ottobre.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Tartufo</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>1007</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Tartufo.jpg|miniatura|Una fotografia]]
Il '''tartufo''' è un fungo che cresce sotto terra, vicino alle radici degli alberi. Quello bianco di Alba è il più raro e il più caro. I cercatori vanno nei boschi di notte con un cane addestrato.

== Descrizione ==
Nessuno dice agli altri i posti dove lo trova. I tentativi di coltivazione hanno avuto successo soltanto con le specie nere. Si taglia a fette sottili sulle tagliatelle o sulle uova.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Stambecco</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>1008</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Stambecco.jpg|miniatura|Una fotografia]]
Lo '''stambecco''' è una capra selvatica che vive in alta montagna. I maschi hanno corna che possono essere lunghe fino a un metro. La gestazione dura circa centosettanta giorni.

== Descrizione ==
Duecento anni fa ne erano rimasti solo cento, per colpa della caccia. Il parco nazionale del Gran Paradiso è nato nel 1922 per proteggerlo. D'inverno scende più in basso per cercare l'erba sotto la neve.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Ape</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>1009</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Ape.jpg|miniatura|Una fotografia]]
L''''ape''' è un insetto che vive in famiglie molto numerose. In ogni famiglia c'è una sola regina, che depone tutte le uova. Le operaie volano da un fiore all'altro per raccogliere il nettare.

== Descrizione ==
Il pungiglione è collegato a una ghiandola velenifera. Con una specie di danza mostrano alle compagne la direzione del cibo. L'uomo le alleva da migliaia di anni per avere il miele e la cera.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Luna</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>1010</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Luna.jpg|miniatura|Una fotografia]]
La '''Luna''' è l'unico satellite naturale della Terra. Non ha luce propria, ma riflette quella del Sole. Compie un giro intorno al nostro pianeta in poco più di ventisette giorni.

== Descrizione ==
La crosta è composta in prevalenza da silicati. La sua forza di attrazione fa salire e scendere il livello del mare. I primi uomini ci hanno camminato sopra nel mese di luglio del 1969.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Castagno</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>1011</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Castagno.jpg|miniatura|Una fotografia]]
Il '''castagno''' è un albero che può vivere per molti secoli. I suoi frutti sono chiusi in un guscio pieno di spine. Per le famiglie povere delle valli la farina di castagne prendeva il posto del pane.

== Descrizione ==
Il legno resiste all'umidità e si usa per fare pali, travi e botti. Un parassita giunto dalla Cina ha ridotto di recente la produzione. Le foglie secche servivano da letto per le mucche nella stalla.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Bicicletta</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>1012</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Bicicletta.jpg|miniatura|Una fotografia]]
La '''bicicletta''' è un veicolo a due ruote che si muove con la forza delle gambe. I primi modelli non avevano né pedali né freni. I telai moderni sono costruiti in alluminio o in fibra di carbonio.

== Descrizione ==
Una catena porta il movimento alla ruota posteriore. Costa poco, non fa rumore e non sporca l'aria. Molte città hanno costruito piste riservate ai ciclisti.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Lingua piemontese</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>1013</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Lingua piemontese.jpg|miniatura|Una fotografia]]
Il '''piemontese''' è una lingua romanza parlata nel nord-ovest dell'Italia. I documenti scritti più antichi sono delle prediche del medioevo. Molte parole somigliano più al francese che all'italiano.

== Descrizione ==
I pronomi soggetto clitici sono obbligatori davanti al verbo. Gli emigranti lo hanno portato anche in Argentina, dove qualcuno lo parla ancora. I giovani lo capiscono, ma lo usano sempre di meno.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Cioccolato</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>1014</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Cioccolato.jpg|miniatura|Una fotografia]]
Il '''cioccolato''' si ottiene dai semi del cacao, tostati e macinati. È arrivato in Europa dall'America con le navi spagnole. All'inizio si beveva caldo e solo i nobili potevano comprarlo.

== Descrizione ==
Quando il cacao mancava, i pasticcieri lo hanno mescolato con le nocciole. La teobromina che contiene è tossica per cani e gatti.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Neve</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>1015</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">[[File:Neve.jpg|miniatura|Una fotografia]]
La '''neve''' si forma nelle nuvole quando la temperatura scende sotto zero. Ogni cristallo di ghiaccio ha sei punte. Sui campi protegge il grano dal freddo della notte.

== Descrizione ==
Gli impianti sciistici ricorrono spesso all'innevamento artificiale. Sui pendii troppo ripidi può staccarsi e provocare una valanga. Quando si scioglie, riempie i fiumi e le sorgenti.

[[Categoria:Esempi]]</text>
    </revision>
  </page>
  <page>
    <title>Fiume Po</title>
    <ns>0</ns>
    <id>16</id>
    <redirect title="Po" />
    <revision>
      <id>1016</id>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">#RINVIA [[Po]]</text>
    </revision>
  </page>
</mediawiki>
