PRAGMA application_id = 1380471873;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE annotators (
    name TEXT PRIMARY KEY,
    key TEXT NOT NULL  -- the secret part of their page's address
);
INSERT INTO "annotators" VALUES('first','key-of-the-first');
INSERT INTO "annotators" VALUES('second','key-of-the-second');
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,  -- in sentences
    opening TEXT NOT NULL,
    proposer TEXT NOT NULL,
    json TEXT NOT NULL  -- Rhetra's JSON, whose links are the proposals
);
INSERT INTO "documents" VALUES(1,'café',3,'☕ The café closed. Nobody minded. It opens again in May.','parser','{"format": "rhetra", "version": 1, "id": "café", "text": "☕ The café closed. Nobody minded. It opens again in May.", "paragraphs": null, "sentences": [{"start": 0, "end": 18}, {"start": 19, "end": 33}, {"start": 34, "end": 56}], "edus": null, "tree": null, "links": [{"source": 0, "target": 1, "confidence": 0.75}], "chains": [{"sentences": [0, 1], "keywords": ["café", "closed", "minded"]}]}');
INSERT INTO "documents" VALUES(2,'rain',2,'It rained. The rain stopped.','none','{"format": "rhetra", "version": 1, "id": "rain", "text": "It rained. The rain stopped.", "paragraphs": null, "sentences": [{"start": 0, "end": 10}, {"start": 11, "end": 28}], "edus": null, "tree": null, "links": null, "chains": null}');
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    json TEXT NOT NULL,
    UNIQUE (annotator, document, id)
);
INSERT INTO "edits" VALUES(1,'first',1,'1','2026-12-25 12:10:41','{"id": "1", "links": [{"sentence": 0, "before": null, "after": 2}, {"sentence": 1, "before": null, "after": -1}, {"sentence": 2, "before": null, "after": -1}], "topics": [{"sentence": 0, "before": [], "after": [{"kind": "object", "start": 2, "end": 10, "implied": null}, {"kind": "event", "start": 11, "end": 17, "implied": null}]}], "undoes": null, "redoes": null}');
INSERT INTO "edits" VALUES(2,'first',1,'2','2026-12-25 12:10:41','{"id": "2", "links": [], "topics": [{"sentence": 2, "before": [], "after": [{"kind": "object", "start": null, "end": null, "implied": "the café"}]}], "undoes": null, "redoes": null}');
INSERT INTO "edits" VALUES(3,'first',1,'3','2026-12-25 12:10:41','{"id": "3", "links": [], "topics": [{"sentence": 2, "before": [{"kind": "object", "start": null, "end": null, "implied": "the café"}], "after": []}], "undoes": "2", "redoes": null}');
INSERT INTO "edits" VALUES(4,'first',1,'4','2026-12-25 12:10:41','{"id": "4", "links": [], "topics": [{"sentence": 2, "before": [], "after": [{"kind": "object", "start": null, "end": null, "implied": "the café"}]}], "undoes": null, "redoes": "2"}');
INSERT INTO "edits" VALUES(5,'second',2,'1','2026-12-25 12:10:41','{"id": "1", "links": [{"sentence": 0, "before": null, "after": 1}], "topics": [], "undoes": null, "redoes": null}');
CREATE TABLE sentences (
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    sentence INTEGER NOT NULL,
    target INTEGER,  -- -1 is no link, and NULL is not decided yet
    topics TEXT NOT NULL,  -- JSON
    PRIMARY KEY (annotator, document, sentence)
);
INSERT INTO "sentences" VALUES('first',1,0,2,'[{"kind": "object", "start": 2, "end": 10, "implied": null}, {"kind": "event", "start": 11, "end": 17, "implied": null}]');
INSERT INTO "sentences" VALUES('first',1,1,-1,'[]');
INSERT INTO "sentences" VALUES('first',1,2,-1,'[{"kind": "object", "start": null, "end": null, "implied": "the café"}]');
INSERT INTO "sentences" VALUES('second',2,0,1,'[]');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',2);
COMMIT;
