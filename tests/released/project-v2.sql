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
CREATE TABLE annotators (
    name TEXT PRIMARY KEY,
    key TEXT NOT NULL  -- the secret part of their page's address
);
INSERT INTO "annotators" VALUES('first','key-of-the-first');
INSERT INTO "annotators" VALUES('final','key-of-the-final');
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,  -- in sentences
    opening TEXT NOT NULL,
    proposer TEXT NOT NULL,
    json TEXT NOT NULL  -- Rhetra's JSON, whose links are the proposals
);
INSERT INTO "documents" VALUES(1,'made',3,'w00 end w01 end w02 end','none','{"format": "rhetra", "version": 1, "id": "made", "text": "w00 end w01 end w02 end", "paragraphs": null, "sentences": [{"start": 0, "end": 7}, {"start": 8, "end": 15}, {"start": 16, "end": 23}], "edus": [{"start": 0, "end": 7}, {"start": 8, "end": 15}, {"start": 16, "end": 23}], "tree": null, "links": null, "chains": null}');
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    json TEXT NOT NULL,
    UNIQUE (annotator, document, id)
);
INSERT INTO "edits" VALUES(1,'first',1,'1','2026-12-29 03:00:10','{"id": "1", "links": [{"sentence": 0, "before": null, "after": 1}], "topics": [], "undoes": null, "redoes": null, "settles": [], "mend": null, "layout": null}');
INSERT INTO "edits" VALUES(2,'first',1,'16:6-0','2026-12-29 03:00:10','{"id": "16:6-0", "links": [], "topics": [], "undoes": null, "redoes": null, "settles": [], "mend": {"at": 16, "splits": false}, "layout": null}');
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
INSERT INTO "mends" VALUES(1,'first',1,'16:6-0',2,'[0, 8]','{"starts": [0, 8, 16], "targets": [[0, 1]], "topics": []}','{"starts": [0, 8], "targets": [[0, 1]], "topics": []}');
CREATE TABLE sentences (
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    sentence INTEGER NOT NULL,
    target INTEGER,  -- -1 is no link, and NULL is not decided yet
    topics TEXT NOT NULL,  -- JSON
    PRIMARY KEY (annotator, document, sentence)
);
INSERT INTO "sentences" VALUES('first',1,0,1,'[]');
INSERT INTO "sentences" VALUES('first',1,1,NULL,'[]');
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
INSERT INTO "settings" VALUES('inventory','{"relations": [["reason", "rst"], ["list", "multinuc"]], "signal_types": [["dm", ["dm"]]]}');
INSERT INTO "settings" VALUES('model','null');
INSERT INTO "settings" VALUES('proposes','true');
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
INSERT INTO "tree_steps" VALUES('first',1,0,NULL,'2026-12-29 03:00:10',NULL,0,NULL,NULL,2,0,X'789CAB564ACA2FCD4B2956B2528836D051B0D0513034D35130328ED551502A4ECD2B49CD4B4E45910449241525E6256740C4C10A33D3F3127310DCD4E4FCBC94C4A2CAF8D4947484AA94CCE282D292D41430BF160032192413');
INSERT INTO "tree_steps" VALUES('first',1,1,'2-0','2026-12-29 03:00:10','{"action": {"kind": "fix", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [{"edges": [0, 8, 23], "nuclearity": "NS", "relation": "reason", "is_fixed": true, "confidence": null}, {"edges": [8, 16, 23], "nuclearity": "NN", "relation": "list", "is_fixed": true, "confidence": null}], "signals": [], "conflict": null}, "base": 0, "proposes": true, "summary": "set list, reason"}',0,0,NULL,2,2,X'789C558E4D0A03210C85AF125C67D11F28A58770D3A594E268980A128BD14529BD7B1D2D05372179DFCB4BDE6A4995BDA80B981DC219617F42381C6F084A880BB1A3096E60C996DD63E8E647C68ABEAA56335949DCBA922B21708DB14163A674AD376B0C526663BF1C56B6B1E78F475C626FF3EB4E7EA5BFEC833C6B21DFE7CF1707133A27');
INSERT INTO "tree_steps" VALUES('first',1,2,'3-1','2026-12-29 03:00:10','{"action": {"kind": "fix", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [{"edges": [0, 8, 16], "nuclearity": "NS", "relation": "reason", "is_fixed": true, "confidence": null}], "signals": [], "conflict": null}, "base": 0, "proposes": true, "summary": "set reason", "at": 8, "edited": {"bounds": [0, 8, 16, 23], "sentences": [0, 8, 16], "branches": [[[0, 8, 16], "NS", "reason", true, null]], "signals": [], "secondary_edges": [], "disputed": []}}',1,0,NULL,2,2,X'789C558E4D0A03210C85AF125C67D11F28A58770D3A594E268980A128BD14529BD7B1D2D05372179DFCB4BDE6A4995BDA80B981DC219617F42381C6F084A880BB1A3096E60C996DD63E8E647C68ABEAA56335949DCBA922B21708DB14163A674AD376B0C526663BF1C56B6B1E78F475C626FF3EB4E7EA5BFEC833C6B21DFE7CF1707133A27');
INSERT INTO "tree_steps" VALUES('first',1,3,'4-0','2026-12-29 03:00:10','{"action": {"kind": "mark", "source": null, "target": null, "at": null, "nuclearity": null, "relation": null, "branches": [], "signals": [{"source": [8, 23], "type": "dm", "subtype": "dm", "tokens": [[12, 15]], "status": null}], "conflict": null}, "base": 2, "proposes": true, "summary": "mark"}',0,2,NULL,2,2,X'789C558E4D0E02210C85AFD2B066E18CD1180FC1C6253113069A91048BE167618C77178651C3A669FBDEFBDA179B7D2613D919E48EC389C370E430EEAF1C58444A481A3BB10A7350A46F6D2F37A545C485951A50454FA54B212307CACE1551CA8E2E44B53A1B536F5C2FDB8594DBF83FB8B9B36F9572180BEC50DDFF146A4F4685E7846669DFAD311B1F39A159E7F7071F5E441A');
INSERT INTO "tree_steps" VALUES('first',1,4,'5-0','2026-12-29 03:00:10','{"action": {"kind": "connect", "source": [16, 23], "target": [0, 8], "at": null, "nuclearity": null, "relation": "reason", "branches": [], "signals": [], "conflict": null}, "base": 3, "proposes": true, "summary": "connect reason"}',0,3,NULL,2,2,X'789C554E4B0AC32010BD8AB876D1A4B4941EC24D971282D12115EC58FC2C4AE9DDABE6879BC730EFFBA5934BA803BD137162E4C6487765A43F0F8CD000180115346421262F513D97BF5899C5C21F34A307191CE62BFA048C60B236934234E99C17A93521B6C2DA6C669476CDDFC3F58B6E2844D7E7B04B511F2E500EB5F49F11F4BCADDB0BEBCEE158572DDA84778AA08B76F8FD01D3FF4B72');
INSERT INTO "tree_steps" VALUES('first',1,5,'6-0','2026-12-29 03:00:10','{"action": {"kind": "join_sentences", "source": null, "target": null, "at": 16, "nuclearity": null, "relation": null, "branches": [], "signals": [], "conflict": null}, "base": 4, "proposes": true, "summary": "join sentences"}',0,4,NULL,2,2,X'789C558E4B0AC2301086AF12B2CEC25614F110D9B80C45D2CC5003712A792C44BCBB499B46BA198699EF7F7CF8382782C0AF4C1D04BB08D69D05EB8F83603C20452483ED598EA3D7641EEB4D55C98ACB1BCFD3A30E33E52DFA848251722E3F95DA394B59506743DC834BAA9D48BBEADFCCE1C9B7A954D767B353A1FF2A343381F6EF3BC2B4B56B81AD7D6DB748C086578A08851DBE3F07AB4ABF');
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',1);
COMMIT;
