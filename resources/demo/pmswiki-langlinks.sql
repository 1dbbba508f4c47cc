-- Model-written sample, in the layout of a MediaWiki table dump.
CREATE TABLE `langlinks` (
  `ll_from` int(10) unsigned NOT NULL DEFAULT 0,
  `ll_lang` varbinary(35) NOT NULL DEFAULT '',
  `ll_title` varbinary(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`ll_from`,`ll_lang`)
);
INSERT INTO `langlinks` VALUES
(2,'it','Torino'),
(3,'it','Fiume Po'),
(4,'it','Monviso'),
(5,'it','Bagna cauda'),
(6,'it','Riso'),
(7,'it','Tartufo'),
(8,'it','Stambecco'),
(9,'it','Ape'),
(10,'it','Luna'),
(11,'it','Castagno'),
(12,'it','Bicicletta'),
(13,'it','Lingua piemontese'),
(14,'it','Cioccolato'),
(15,'it','Neve');
-- Dump completed
