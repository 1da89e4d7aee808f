-- records.sqlite after three days of the release that wrote format 1. {site} stands for its server.
BEGIN TRANSACTION;
CREATE TABLE daily (
        loader TEXT, day TEXT, category TEXT, active INTEGER, new INTEGER, gone INTEGER,
        PRIMARY KEY (loader, day, category)
    ) WITHOUT ROWID;
INSERT INTO "daily" VALUES('cars','2026-01-01','Ford',2,2,0);
INSERT INTO "daily" VALUES('cars','2026-01-01','ВАЗ',1,1,0);
INSERT INTO "daily" VALUES('cars','2026-01-02','Ford',1,0,1);
INSERT INTO "daily" VALUES('cars','2026-01-02','ВАЗ',2,1,0);
INSERT INTO "daily" VALUES('cars','2026-01-03','Ford',1,0,0);
INSERT INTO "daily" VALUES('cars','2026-01-03','ВАЗ',1,0,1);
CREATE TABLE days (loader TEXT, day TEXT, PRIMARY KEY (loader, day)) WITHOUT ROWID;
INSERT INTO "days" VALUES('cars','2026-01-01');
INSERT INTO "days" VALUES('cars','2026-01-02');
INSERT INTO "days" VALUES('cars','2026-01-03');
CREATE TABLE items (
        id INTEGER PRIMARY KEY, loader TEXT, url TEXT,
        first_seen REAL, last_seen REAL, seen_in REAL, gone_at REAL,
        found TEXT, found_before TEXT, lacks TEXT, read_in REAL, rules TEXT,
        page INTEGER, page_digest TEXT,
        fetched_at REAL, tried_at REAL, failures INTEGER DEFAULT 0, problem TEXT,
        category TEXT, matched_by TEXT,
        UNIQUE (loader, url)
    );
INSERT INTO "items" VALUES(1,'cars','{site}/offer/1',1.76726880192416119577e+09,1.76744160613226628303e+09,1.76744160590075755122e+09,NULL,'{"make": "Ford", "model": "Focus", "price": 100}',NULL,NULL,1.76726880162392377847e+09,'3ea2dd87fbbd54b3ac8b4e98bfefd30d',5,'faa04acf64bdd0365a6174623160844b',1.767441606206829071e+09,1.76744160620725297922e+09,0,NULL,'Ford',NULL);
INSERT INTO "items" VALUES(2,'cars','{site}/offer/2',1.76726880192416119577e+09,1.76744160613226628303e+09,1.76744160590075755122e+09,NULL,'{"make": "ВАЗ", "model": "2107", "price": 200}',NULL,NULL,1.76735520382412552835e+09,'3ea2dd87fbbd54b3ac8b4e98bfefd30d',10,'820f8e5902c53a0ff507c2828f9fa5b6',1.76744160622110199924e+09,1.76744160622158694271e+09,0,NULL,'ВАЗ',NULL);
INSERT INTO "items" VALUES(3,'cars','{site}/offer/3',1.767268801937612772e+09,1.76735520409274363519e+09,1.76735520382412552835e+09,1.76744160618662095067e+09,'{"make": "VAZ", "model": "Niva", "price": 300}',NULL,NULL,1.76726880162392377847e+09,'3ea2dd87fbbd54b3ac8b4e98bfefd30d',7,'98cb64803ecc62f4f8c0ec3f02bf6f04',1.76735520416000866893e+09,1.76735520416032624245e+09,0,NULL,'ВАЗ','4a7a6c1a45f8942165ead349fab45028');
INSERT INTO "items" VALUES(4,'cars','{site}/offer/4',1.767268801937612772e+09,1.76735520409274363519e+09,1.76735520382412552835e+09,1.76744160618662095067e+09,'{"make": "Fort", "model": "Focus", "price": 400}',NULL,NULL,1.76726880162392377847e+09,'3ea2dd87fbbd54b3ac8b4e98bfefd30d',8,'e1ae6d514dfa1bff8e3dc4cf695c6a48',1.76735520416373085975e+09,1.76735520416419291493e+09,0,NULL,NULL,'4a7a6c1a45f8942165ead349fab45028');
INSERT INTO "items" VALUES(5,'cars','{site}/offer/5',1.76726880194926810269e+09,1.76744160616931033141e+09,1.76744160590075755122e+09,NULL,'{"make": "Lada", "model": "Niva", "price": 500}',NULL,NULL,1.76726880162392377847e+09,'3ea2dd87fbbd54b3ac8b4e98bfefd30d',9,'4e967826ef544531cf67c63be8c1778d',1.76744160623231625554e+09,1.76744160623296236991e+09,0,NULL,NULL,NULL);
CREATE TABLE spells (item INTEGER, since TEXT, until TEXT, category TEXT);
INSERT INTO "spells" VALUES(4,'2026-01-01','2026-01-03',NULL);
INSERT INTO "spells" VALUES(5,'2026-01-01',NULL,NULL);
INSERT INTO "spells" VALUES(1,'2026-01-01',NULL,'Ford');
INSERT INTO "spells" VALUES(3,'2026-01-01','2026-01-03','ВАЗ');
INSERT INTO "spells" VALUES(2,'2026-01-01','2026-01-02','Ford');
INSERT INTO "spells" VALUES(2,'2026-01-02',NULL,'ВАЗ');
CREATE TABLE starts (loader TEXT, request TEXT, PRIMARY KEY (loader, request)) WITHOUT ROWID;
INSERT INTO "starts" VALUES('cars','29c11d1f2d33e24070688e69ce32d136');
CREATE TABLE unknown (
        loader TEXT, field TEXT, parent TEXT, found TEXT, count INTEGER, suggestions TEXT,
        depth INTEGER, refused TEXT, catalogs TEXT
    );
INSERT INTO "unknown" VALUES('cars','make','','Lada',1,'',0,NULL,'d57deae2806431b97e2b8c85c0221695');
CREATE INDEX active_items ON items (loader, gone_at);
CREATE INDEX spells_of_item ON spells (item);
CREATE VIEW daily_index AS
        SELECT day, loader, url, spells.category FROM days JOIN items USING (loader)
        JOIN spells ON item = id AND since <= day AND (until IS NULL OR day < until)
        WHERE spells.category IS NOT NULL;
COMMIT;
PRAGMA user_version = 1;
