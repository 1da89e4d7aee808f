PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE daily (
        loader TEXT, day TEXT, category TEXT, active INTEGER, new INTEGER, gone INTEGER,
        PRIMARY KEY (loader, day, category)
    ) WITHOUT ROWID;
INSERT INTO "daily" VALUES('cars','2026-01-01','Ford',1,1,0);
INSERT INTO "daily" VALUES('cars','2026-01-01','ВАЗ',1,1,0);
INSERT INTO "daily" VALUES('cars','2026-01-02','Ford',0,0,1);
INSERT INTO "daily" VALUES('cars','2026-01-02','ВАЗ',1,0,0);
CREATE TABLE days (loader TEXT, day TEXT, PRIMARY KEY (loader, day)) WITHOUT ROWID;
INSERT INTO "days" VALUES('cars','2026-01-01');
INSERT INTO "days" VALUES('cars','2026-01-02');
CREATE TABLE items (
        id INTEGER PRIMARY KEY, loader TEXT, url TEXT,
        first_seen REAL, last_seen REAL, seen_in REAL, gone_at REAL,
        found TEXT, found_before TEXT, lacks TEXT, read_in REAL, rules TEXT,
        page INTEGER, page_digest TEXT,
        fetched_at REAL, tried_at REAL, failures INTEGER DEFAULT 0, problem TEXT,
        category TEXT, matched_by TEXT,
        UNIQUE (loader, url)
    );
INSERT INTO "items" VALUES(1,'cars','http://example.com/ad/1',1.76726880221989035603e+09,1.76726880221989035603e+09,1.76726880215213465697e+09,1.76735520174905276296e+09,'{"make": "Ford"}',NULL,NULL,1.76726880215213465697e+09,'0934794ec920a3036b6eb36f9522cf61',4,'42106327a1f7ef912f3d9312a0f5e148',1.76726880223543286328e+09,1.76726880223983383181e+09,0,NULL,'Ford','7e9295a1e4086ea15e04e2d9ad8ef0a0');
INSERT INTO "items" VALUES(2,'cars','http://example.com/ad/2',1.76726880221989035603e+09,1.76735520174905276296e+09,1.76735520172445797915e+09,NULL,'{"make": "Lada"}',NULL,NULL,1.76726880215213465697e+09,'0934794ec920a3036b6eb36f9522cf61',5,'102614bc9172a490fa2fbe83bef9e026',1.76726880224819564817e+09,1.76726880225417590144e+09,0,NULL,'ВАЗ',NULL);
INSERT INTO "items" VALUES(3,'cars','http://example.com/ad/3',1.76726880221989035603e+09,1.76735520174905276296e+09,1.76735520172445797915e+09,NULL,'{"make": "Fort"}',NULL,NULL,1.76726880215213465697e+09,'0934794ec920a3036b6eb36f9522cf61',6,'ff500bde92306ea46fd63b69def37aaf',1.76726880226415061954e+09,1.76726880226633882523e+09,0,NULL,NULL,NULL);
CREATE TABLE spells (item INTEGER, since TEXT, until TEXT, category TEXT);
INSERT INTO "spells" VALUES(3,'2026-01-01',NULL,NULL);
INSERT INTO "spells" VALUES(1,'2026-01-01','2026-01-02','Ford');
INSERT INTO "spells" VALUES(2,'2026-01-01',NULL,'ВАЗ');
CREATE TABLE starts (loader TEXT, request TEXT, PRIMARY KEY (loader, request)) WITHOUT ROWID;
INSERT INTO "starts" VALUES('cars','e669c6659b817ce6894ee3f53cbea5b4');
CREATE TABLE unknown (
        loader TEXT, field TEXT, parent TEXT, found TEXT, count INTEGER, suggestions TEXT,
        depth INTEGER, refused TEXT, catalogs TEXT
    );
INSERT INTO "unknown" VALUES('cars','make','','Lada',1,'',0,NULL,'5fd37833c0597d109bdd8bc5c6a01bf6');
INSERT INTO "unknown" VALUES('cars','make','','Fort',1,'Ford',0,NULL,'5fd37833c0597d109bdd8bc5c6a01bf6');
CREATE INDEX active_items ON items (loader, gone_at);
CREATE INDEX spells_of_item ON spells (item);
CREATE VIEW daily_index AS
        SELECT day, loader, url, spells.category FROM days JOIN items USING (loader)
        JOIN spells ON item = id AND since <= day AND (until IS NULL OR day < until)
        WHERE spells.category IS NOT NULL;
COMMIT;
PRAGMA user_version = 1;
