PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE counts (
        page INTEGER, word INTEGER, count INTEGER, lower INTEGER, capitals INTEGER, taught INTEGER,
        PRIMARY KEY (page, word)
    ) WITHOUT ROWID;
INSERT INTO "counts" VALUES(1,1,1,0,0,1);
INSERT INTO "counts" VALUES(1,2,1,1,0,1);
INSERT INTO "counts" VALUES(1,3,1,1,0,1);
INSERT INTO "counts" VALUES(1,4,1,1,0,1);
INSERT INTO "counts" VALUES(1,5,1,1,0,1);
INSERT INTO "counts" VALUES(1,6,1,1,0,1);
INSERT INTO "counts" VALUES(1,7,1,1,0,1);
INSERT INTO "counts" VALUES(1,8,1,1,0,1);
INSERT INTO "counts" VALUES(1,9,1,1,0,1);
INSERT INTO "counts" VALUES(1,10,1,1,0,1);
INSERT INTO "counts" VALUES(1,11,1,1,0,1);
INSERT INTO "counts" VALUES(1,12,1,1,0,1);
INSERT INTO "counts" VALUES(1,13,1,1,0,1);
INSERT INTO "counts" VALUES(1,14,1,1,0,1);
INSERT INTO "counts" VALUES(1,15,1,1,0,1);
INSERT INTO "counts" VALUES(2,9,1,1,0,1);
INSERT INTO "counts" VALUES(2,13,1,1,0,1);
INSERT INTO "counts" VALUES(2,16,1,0,0,1);
INSERT INTO "counts" VALUES(2,17,1,1,0,1);
INSERT INTO "counts" VALUES(2,18,1,1,0,1);
INSERT INTO "counts" VALUES(2,19,1,1,0,1);
INSERT INTO "counts" VALUES(2,20,1,1,0,1);
INSERT INTO "counts" VALUES(2,21,1,1,0,1);
INSERT INTO "counts" VALUES(2,22,1,1,0,1);
INSERT INTO "counts" VALUES(2,23,1,1,0,1);
INSERT INTO "counts" VALUES(2,24,1,1,0,1);
INSERT INTO "counts" VALUES(2,25,1,1,0,1);
INSERT INTO "counts" VALUES(2,26,1,1,0,1);
INSERT INTO "counts" VALUES(2,27,1,1,0,1);
INSERT INTO "counts" VALUES(2,28,1,1,0,1);
INSERT INTO "counts" VALUES(2,29,1,1,0,1);
CREATE TABLE examples (
        word INTEGER, key INTEGER, score INTEGER, page INTEGER, paragraph INTEGER, start INTEGER,
        length INTEGER, PRIMARY KEY (word, key)
    ) WITHOUT ROWID;
INSERT INTO "examples" VALUES(1,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(2,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(3,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(4,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(5,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(6,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(7,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(8,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(9,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(9,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(10,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(11,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(12,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(13,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(13,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(14,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(15,4163858308,1000,1,1,0,86);
INSERT INTO "examples" VALUES(16,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(17,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(18,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(19,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(20,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(21,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(22,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(23,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(24,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(25,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(26,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(27,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(28,2348823720,1000,2,2,0,83);
INSERT INTO "examples" VALUES(29,2348823720,1000,2,2,0,83);
CREATE TABLE holders (
        page INTEGER, paragraph INTEGER, PRIMARY KEY (page, paragraph)
    ) WITHOUT ROWID;
INSERT INTO "holders" VALUES(1,1);
INSERT INTO "holders" VALUES(2,2);
CREATE TABLE lexemes (lexeme TEXT, word INTEGER, PRIMARY KEY (lexeme, word)) WITHOUT ROWID;
INSERT INTO "lexemes" VALUES('satul',1);
INSERT INTO "lexemes" VALUES('nostru',2);
INSERT INTO "lexemes" VALUES('moara',16);
CREATE TABLE lost_examples (word INTEGER PRIMARY KEY);
CREATE TABLE model_forms (
        plain TEXT, form TEXT, count INTEGER, PRIMARY KEY (plain, form)
    ) WITHOUT ROWID;
CREATE TABLE model_lexemes (lexeme TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE model_weights (block INTEGER PRIMARY KEY, weights BLOB);
CREATE TABLE notes (name TEXT PRIMARY KEY, value) WITHOUT ROWID
    ;
INSERT INTO "notes" VALUES('counting','fb03bc6f7323422a66f570e841a0c82a');
INSERT INTO "notes" VALUES('diacritics.csv','6caac47824fd1ba0c1e48a61b393f5b5');
INSERT INTO "notes" VALUES('dictionary','91d2924f641ba08a824f01612119835c');
INSERT INTO "notes" VALUES('examples.csv','8f9d2418dc4f3ac354baf6595ec57420');
INSERT INTO "notes" VALUES('frequency.csv','49efafbb8c32661292e96696664b2474');
INSERT INTO "notes" VALUES('lessons',3);
INSERT INTO "notes" VALUES('revision',3);
INSERT INTO "notes" VALUES('unknown.csv','49efafbb8c32661292e96696664b2474');
CREATE TABLE pages (
        id INTEGER PRIMARY KEY, url TEXT UNIQUE, site TEXT, version TEXT, stale INTEGER DEFAULT 0,
        words INTEGER DEFAULT 0, marked INTEGER DEFAULT 0, cedillas INTEGER DEFAULT 0,
        commas INTEGER DEFAULT 0, taught INTEGER DEFAULT 0
    );
INSERT INTO "pages" VALUES(1,'http://example.com/','http://example.com/','b5c9a0b56d83c8e9f627b0ccbb850de1eec81143195ef83d2ae760e4f83ddbe8',0,15,6,0,2,15);
INSERT INTO "pages" VALUES(2,'http://example.com/moara','http://example.com/','014e639804cca1ea808a18b24d7a45faeec81143195ef83d2ae760e4f83ddbe8',0,16,8,0,1,16);
CREATE TABLE paragraphs (id INTEGER PRIMARY KEY, key INTEGER UNIQUE, page INTEGER, text TEXT);
INSERT INTO "paragraphs" VALUES(1,-6267144890522225895,1,'Satul nostru se află lângă un râu liniștit, iar oamenii cresc vite și lucrează lemnul.');
INSERT INTO "paragraphs" VALUES(2,6301832191953493494,2,'Moara cea veche macină grâu și astăzi, iar doi copii îl ajută pe morar după amiază.');
CREATE TABLE restored (name BLOB PRIMARY KEY, source TEXT, model TEXT, result TEXT);
CREATE TABLE word_list (
        plain TEXT, form TEXT, lexeme TEXT, PRIMARY KEY (plain, form, lexeme)
    ) WITHOUT ROWID;
INSERT INTO "word_list" VALUES('moara','moara','moara');
INSERT INTO "word_list" VALUES('nostru','nostru','nostru');
INSERT INTO "word_list" VALUES('satul','satul','satul');
CREATE TABLE words (
        id INTEGER PRIMARY KEY, word TEXT UNIQUE, plain TEXT, count INTEGER, pages INTEGER,
        lower INTEGER, capitals INTEGER, taught INTEGER, known INTEGER, unexplained INTEGER,
        weakest INTEGER
    );
INSERT INTO "words" VALUES(1,'satul','satul',1,1,0,0,1,1,0,NULL);
INSERT INTO "words" VALUES(2,'nostru','nostru',1,1,1,0,1,1,0,NULL);
INSERT INTO "words" VALUES(3,'se','se',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(4,'află','afla',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(5,'lângă','langa',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(6,'un','un',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(7,'râu','rau',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(8,'liniștit','linistit',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(9,'iar','iar',2,2,2,0,2,0,1,NULL);
INSERT INTO "words" VALUES(10,'oamenii','oamenii',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(11,'cresc','cresc',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(12,'vite','vite',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(13,'și','si',2,2,2,0,2,0,1,NULL);
INSERT INTO "words" VALUES(14,'lucrează','lucreaza',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(15,'lemnul','lemnul',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(16,'moara','moara',1,1,0,0,1,1,0,NULL);
INSERT INTO "words" VALUES(17,'cea','cea',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(18,'veche','veche',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(19,'macină','macina',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(20,'grâu','grau',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(21,'astăzi','astazi',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(22,'doi','doi',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(23,'copii','copii',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(24,'îl','il',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(25,'ajută','ajuta',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(26,'pe','pe',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(27,'morar','morar',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(28,'după','dupa',1,1,1,0,1,0,1,NULL);
INSERT INTO "words" VALUES(29,'amiază','amiaza',1,1,1,0,1,0,1,NULL);
CREATE INDEX stale_pages ON pages (id) WHERE stale;
CREATE INDEX holders_of_paragraph ON holders (paragraph);
CREATE INDEX words_by_plain ON words (plain);
CREATE INDEX unchecked_words ON words (id) WHERE known IS NULL;
CREATE INDEX unknown_words ON words (count DESC, word) WHERE unexplained AND lower > 0 AND lower >= capitals;
CREATE INDEX lexemes_of_word ON lexemes (word);
CREATE VIEW sentences AS
        SELECT words.word, substr(text, start + 1, length) AS sentence, url FROM examples
        JOIN words ON words.id = examples.word JOIN paragraphs ON paragraphs.id = paragraph
        JOIN pages ON pages.id = examples.page WHERE score > 0;
CREATE TRIGGER word_goes AFTER DELETE ON words BEGIN
        DELETE FROM lexemes WHERE word = old.id;
        DELETE FROM lost_examples WHERE word = old.id;
    END;
COMMIT;
PRAGMA user_version = 1;
