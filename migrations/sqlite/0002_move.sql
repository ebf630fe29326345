-- Holds one row from the moment that a move to PostgreSQL freezes this store.
CREATE TABLE moved (
    one         INTEGER PRIMARY KEY CHECK (one = 1),
    destination TEXT NOT NULL,
    stage       TEXT NOT NULL,
    mover       INTEGER NOT NULL
) STRICT;

CREATE TRIGGER moved_stays_frozen BEFORE INSERT ON commits WHEN EXISTS (SELECT 1 FROM moved)
BEGIN SELECT RAISE(ABORT, 'this store has moved to PostgreSQL'); END;
