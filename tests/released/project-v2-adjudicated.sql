PRAGMA application_id = 1380471873;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE adjudicators (name TEXT PRIMARY KEY REFERENCES annotators);
INSERT INTO "adjudicators" VALUES('final');
CREATE TABLE agreed (
        adjudicator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        layer TEXT NOT NULL,
        json TEXT NOT NULL,  -- what the annotators had in common, when it was last looked at
        PRIMARY KEY (adjudicator, document, layer)
    );
INSERT INTO "agreed" VALUES('final',1,'sentences','[0, 8, 16, 24]');
INSERT INTO "agreed" VALUES('final',1,'links','[[0, 8], [16, 24], [24, -1]]');
INSERT INTO "agreed" VALUES('final',1,'tree','{"bounds": [0, 8, 16, 24, 28, 31], "sentences": [0, 8, 16, 24], "branches": [[[0, 8, 16], "NS", "causal-cause", true, null]], "signals": [[[[24, 31], [8, 16], "causal-cause"], "orphan", "orphan", [[24, 27]], null]], "secondary_edges": [[[24, 31], [8, 16], "causal-cause"]], "disputed": [28], "flat": []}');
CREATE TABLE annotators (
    name TEXT PRIMARY KEY,
    key TEXT NOT NULL  -- the secret part of their page's address
);
INSERT INTO "annotators" VALUES('one','key-of-the-one');
INSERT INTO "annotators" VALUES('other','key-of-the-other');
INSERT INTO "annotators" VALUES('final','key-of-the-final');
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,  -- in sentences
    opening TEXT NOT NULL,
    proposer TEXT NOT NULL,
    json TEXT NOT NULL  -- Rhetra's JSON, whose links are the proposals
);
INSERT INTO "documents" VALUES(1,'made',4,'w00 end w01 end w02 end w03 end','none','{"format": "rhetra", "version": 1, "id": "made", "text": "w00 end w01 end w02 end w03 end", "paragraphs": null, "sentences": [{"start": 0, "end": 7}, {"start": 8, "end": 15}, {"start": 16, "end": 23}, {"start": 24, "end": 31}], "edus": [{"start": 0, "end": 7}, {"start": 8, "end": 15}, {"start": 16, "end": 23}, {"start": 24, "end": 31}], "tree": null, "links": null, "chains": null}');
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    json TEXT NOT NULL,
    UNIQUE (annotator, document, id)
);
INSERT INTO "edits" VALUES(1,'one',1,'1','2026-12-29 03:31:59','{"id": "1", "links": [{"sentence": 0, "before": null, "after": 1}, {"sentence": 1, "before": null, "after": 2}, {"sentence": 2, "before": null, "after": 3}, {"sentence": 3, "before": null, "after": -1}], "topics": [], "undoes": null, "redoes": null, "settles": [], "mend": null, "layout": null}');
INSERT INTO "edits" VALUES(2,'other',1,'1','2026-12-29 03:31:59','{"id": "1", "links": [{"sentence": 0, "before": null, "after": 1}, {"sentence": 1, "before": null, "after": -1}, {"sentence": 2, "before": null, "after": 3}, {"sentence": 3, "before": null, "after": -1}], "topics": [], "undoes": null, "redoes": null, "settles": [], "mend": null, "layout": null}');
CREATE TABLE mends (
        number INTEGER PRIMARY KEY,
        annotator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        id TEXT NOT NULL,  -- of its edit
        size INTEGER NOT NULL,  -- in sentences
        starts TEXT NOT NULL,  -- JSON
        before TEXT NOT NULL,  -- JSON: the links and topics, for undo
        after TEXT NOT NULL,
        UNIQUE (annotator, document, id)
    );
CREATE TABLE sentences (
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    sentence INTEGER NOT NULL,
    target INTEGER,  -- -1 is no link, and NULL is not decided yet
    topics TEXT NOT NULL,  -- JSON
    PRIMARY KEY (annotator, document, sentence)
);
INSERT INTO "sentences" VALUES('one',1,0,1,'[]');
INSERT INTO "sentences" VALUES('one',1,1,2,'[]');
INSERT INTO "sentences" VALUES('one',1,2,3,'[]');
INSERT INTO "sentences" VALUES('one',1,3,-1,'[]');
INSERT INTO "sentences" VALUES('other',1,0,1,'[]');
INSERT INTO "sentences" VALUES('other',1,1,-1,'[]');
INSERT INTO "sentences" VALUES('other',1,2,3,'[]');
INSERT INTO "sentences" VALUES('other',1,3,-1,'[]');
INSERT INTO "sentences" VALUES('final',1,0,1,'[]');
INSERT INTO "sentences" VALUES('final',1,2,3,'[]');
INSERT INTO "sentences" VALUES('final',1,3,-1,'[]');
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "settings" VALUES('inventory','null');
INSERT INTO "settings" VALUES('model','"fast"');
INSERT INTO "settings" VALUES('proposes','false');
CREATE TABLE tree_steps (
        annotator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        step INTEGER NOT NULL,
        id TEXT,  -- of its edit; NULL for a step that no person made on this layer
        time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        edit TEXT,  -- JSON
        conflicts INTEGER NOT NULL,
        undo INTEGER,
        redo INTEGER,
        size INTEGER NOT NULL,  -- in boundaries between EDUs
        done INTEGER NOT NULL,
        draft BLOB NOT NULL,  -- JSON, compressed with zlib
        PRIMARY KEY (annotator, document, step),
        UNIQUE (annotator, document, id)
    );
INSERT INTO "tree_steps" VALUES('one',1,0,NULL,'2026-12-29 03:31:58',NULL,0,NULL,NULL,3,0,X'789CAB564ACA2FCD4B2956B2528836D051B0D0513034D3513032D15130368CD551502A4ECD2B49CD4B4EC55000924C2A4ACC4BCE80C8811567A6E725E620B8A9C9F97929894595F1A929E908552999C505A525A929307E5A4E6209985D0B00CC8728BF');
INSERT INTO "tree_steps" VALUES('other',1,0,NULL,'2026-12-29 03:31:58',NULL,0,NULL,NULL,3,0,X'789CAB564ACA2FCD4B2956B2528836D051B0D0513034D3513032D15130368CD551502A4ECD2B49CD4B4EC55000924C2A4ACC4BCE80C8811567A6E725E620B8A9C9F97929894595F1A929E908552999C505A525A929307E5A4E6209985D0B00CC8728BF');
INSERT INTO "tree_steps" VALUES('one',1,1,'2-0','2026-12-29 03:31:58','{"action": {"kind": "fix", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [{"edges": [0, 24, 31], "nuclearity": "NN", "relation": "joint-list", "is_fixed": true, "confidence": null}, {"edges": [0, 16, 24], "nuclearity": "NS", "relation": "causal-result", "is_fixed": true, "confidence": null}, {"edges": [0, 8, 16], "nuclearity": "NS", "relation": "causal-cause", "is_fixed": true, "confidence": null}], "signals": [], "conflict": null}, "base": 0, "proposes": true, "summary": "set causal-cause, causal-result, joint-list"}',0,0,NULL,3,3,X'789C6D8F4D0AC2301085AF32649D825511F110D9B82C226932D6C83095FC2C44BCBB498A16A99BC9BCBCEF4D264FD18F896D1007E85612F612DA9D84F556C2A63D49100139221B5C00C5ECBD66739DBCAEB8734E2991EB6D741C1B722166157D42099C883250F179923A16DCE81434351E43A2FF89FAFC22500EFCE5EBEE6E604D75BBE92B6664ABFDE38C76C0EFB575E19E22DA8FBE908EB57FBD01774951B5');
INSERT INTO "tree_steps" VALUES('one',1,2,'3-0','2026-12-29 03:31:59','{"action": {"kind": "flatten", "source": [0, 24], "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [], "signals": [], "conflict": null}, "base": 1, "proposes": true, "summary": "flatten"}',0,1,NULL,3,3,X'789C6D8F4D0AC2301085AF32649D825591E221BA71598AA4C95823C354F2B310F1EE26295AA46E26F3F2BE37993CC53045365E1CA1DB486824D40709DBBD845DDD4B101E39206B5C01D91C9C627D9DBD2EBB4BAE6D45AAB7C972A8C8FA905470112570244A40C19749ED29E35A45AFA872E823FD4F94E757817CE02F5F76B7232B2ADBCD5FD1131BE51E6734237EAF8DF5F718D07CF48554C87DD3BFDEC8CC51ED');
INSERT INTO "tree_steps" VALUES('one',1,3,'4-0','2026-12-29 03:31:59','{"action": {"kind": "connect", "source": [24, 31], "target": [8, 16], "at": null, "nuclearity": null, "relation": "causal-cause", "branches": [], "signals": [], "conflict": null}, "base": 2, "proposes": true, "summary": "connect causal-cause"}',0,2,NULL,3,3,X'789C6D8FCD0AC23010845F65C93905AB22C587E8C563299226AB4696ADE4E720E2BBDBA4B4A5D44B366166BECC7E44D747365E9CA1D949A824942709FBA38443D94A101E39206BDC1892D839C5FA316A4D52975C5D8BE17CF6964341D687E1155C44091C890643B62FA4FA92EC5A45AFA870E823FD4FE4EF37813470EDCFDDED9D15E576E32ABA67A3DCFB8AE63E959E1B37337A05CD2063FD2B063413E9462AA47BD57E7F7FA95BA9');
INSERT INTO "tree_steps" VALUES('one',1,4,'5-0','2026-12-29 03:31:59','{"action": {"kind": "mark", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [], "signals": [{"source": {"source": [24, 31], "target": [8, 16], "relation": "causal-cause"}, "type": "orphan", "subtype": "orphan", "tokens": [[24, 27]], "status": null}], "conflict": null}, "base": 3, "proposes": true, "summary": "mark"}',0,3,NULL,3,3,X'789C854F4B0E823010BD4AD37549448D120FC1C665434C6947C03403E967618C7797010509266E3A9FF799D7072FDB88C6F313931BC132C1D28360DBBD60BBB4108C7BC000A8614520B0740A753D6292D05997E7BC7F6F6D8321B18D0FFD145C04C1305ADB1306FAEC949F89AE55F4CA260E7CB4BF15C3F995800A2CF943F6A64265DFE9E4944D4E260B392D5AD7D50AF977370AB747729C9D41B76894BB5FC0549FFFFF3D401BD3F82E063024A1F96A55A03E2B9E2F0781712B');
INSERT INTO "tree_steps" VALUES('other',1,1,'6-1','2026-12-29 03:31:59','{"action": {"kind": "split", "source": null, "target": null, "at": 28, "nuclearity": null, "relation": null, "branches": [], "signals": [], "conflict": null}, "base": 0, "proposes": true, "summary": "split"}',0,0,NULL,4,0,X'789CAB564ACA2FCD4B2956B2528836D051B0D0513034D3513032016220DBD830564741A93835AF24352F391543114832A928312F39032207569C999E979883E0A626E7E7A5241655C6A7A6A42354A56416179496A4A6C0F86939892560762D0039D42975');
INSERT INTO "tree_steps" VALUES('other',1,2,'7-1','2026-12-29 03:31:59','{"action": {"kind": "fix", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [{"edges": [0, 8, 16], "nuclearity": "NS", "relation": "causal-cause", "is_fixed": true, "confidence": null}, {"edges": [0, 16, 31], "nuclearity": "NS", "relation": "causal-cause", "is_fixed": true, "confidence": null}, {"edges": [16, 24, 28, 31], "nuclearity": "NN", "relation": "joint-list", "is_fixed": true, "confidence": null}], "signals": [], "conflict": null}, "base": 1, "proposes": true, "summary": "set causal-cause, joint-list"}',0,1,NULL,4,4,X'789C8D4FCB0AC23010FC9590730A5645C48FC8C5632992266B8D2C1BC9E320E2BF9B0716A4170FFB9C9965F6C52797C8047E62C346B0A360FD41B0ED3E47EE77FD28180F401148C38A54C0C92BD2B7860D052D50D3C933CF59AB141476A5409EA34F201825C44C199673FFF2D7EEA42CAABBB3143BB421FE6AAA7F3B93C2EAB0BDA31D19E59F1730332C6B63C3234530DFF98A2AD6FEFD01414E52C8');
INSERT INTO "tree_steps" VALUES('final',1,0,NULL,'2026-12-29 03:31:59',NULL,0,NULL,NULL,4,0,X'789C854EBB0EC2300CFC95287390684150F1112C8C5185DCC4B49522B7CA6340887F276EA1801818E2D877BE3BDF643324B2411E845E2B512951EC9428B7F9E57E53D44AC88014910CFE2C31D97820D3CD9C5E58668E2799AB8114C0ADF8C33C479F50094ACED59375DF12B8A75873EC14A917932F3903831F3B20F9D9CDC272CF8E6F67340359F0D733DAF675DEDF00466C1FC614D1B2A4AC18B938883CD5F707B1F2567F');
INSERT INTO "tree_steps" VALUES('final',1,1,'9-8','2026-12-29 03:31:59','{"action": {"kind": "fix", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [{"edges": [0, 16, 24], "nuclearity": "NS", "relation": "causal-result", "is_fixed": true, "confidence": null}], "signals": [], "conflict": null}, "base": 0, "proposes": true, "summary": "set causal-result"}',0,0,NULL,4,1,X'789C854FCD0AC2300C7E95D27305A7A2E24378F15886746DDC06251DFD3988F8EE36DBDC1C3B78689B7C7F495FBC72094DE01726B7829D052B8E82ED0EF9E47A5F9482F100180135AC4444565EA16E064E123B53D71BCFB7562928BBF110928D19883E816098ACCD1A39E5AD0CF4C052DF2FD3D6A8EC384E0E8B52D014B2B013E07CD728E4BFD5683C51E29C0CDAA151FE7907537F3FF4770021A60D5D8A60C8D28BF9C3AA485DF9FE00A46D64F5');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',1);
COMMIT;
