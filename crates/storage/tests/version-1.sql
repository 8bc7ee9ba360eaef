PRAGMA user_version = 1;
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    milliseconds INTEGER,
    words TEXT NOT NULL,
    folder TEXT NOT NULL,
    session TEXT NOT NULL,
    project TEXT NOT NULL,
    branch TEXT,
    tool TEXT,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX history_by_time ON history (time);
CREATE INDEX history_waiting ON history (id) WHERE outcome = 'waiting';
INSERT INTO history VALUES (1, 1799000000, 'allowed', 2500, 'shop main bash make café', '/dev/shop', 'one', 'shop', 'main', 'Bash', 'make café');
INSERT INTO history VALUES (2, 1799000000, 'finished', 2500, 'shop done', '/dev/shop', 'one', 'shop', NULL, NULL, 'Done');
