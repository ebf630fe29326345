-- A record's digest is of its salt and body. Its commit covers that digest, unless it is from before this format.
ALTER TABLE records ADD COLUMN salt TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN digest TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN chained INTEGER NOT NULL DEFAULT 0;

-- The program gives these their salts and digests next, and then drops the index.
CREATE INDEX records_unsealed ON records (position) WHERE salt = '';
DROP TRIGGER records_stay;
CREATE TRIGGER records_stay BEFORE UPDATE ON records WHEN OLD.salt <> '' OR NEW.body <> OLD.body
BEGIN SELECT RAISE(ABORT, 'a record is never edited'); END;

-- The chain needs a record's digest for good.
CREATE TABLE deleted_records (
    position INTEGER PRIMARY KEY,
    digest   TEXT NOT NULL,
    chained  INTEGER NOT NULL
) STRICT;

CREATE TRIGGER records_leave_their_digest AFTER DELETE ON records
BEGIN INSERT OR IGNORE INTO deleted_records VALUES (OLD.position, OLD.digest, OLD.chained); END;

-- The search index has new terms. The program writes it anew, downwards from the record that this row names.
DELETE FROM record_terms;
INSERT INTO record_terms (term, position, part)
SELECT CAST(position AS text), -1, -1 FROM records ORDER BY records.position DESC LIMIT 1;
