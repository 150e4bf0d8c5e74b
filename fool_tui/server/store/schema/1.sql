-- Version 1 of the server's database. Times are seconds since 1970.

-- Release 1.1 could merge an account into another. It stays, so that its id still leads somewhere.
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created INTEGER NOT NULL,
    last_seen INTEGER NOT NULL,
    passphrase TEXT,
    settings TEXT NOT NULL DEFAULT '{}',
    merged_into TEXT REFERENCES accounts
) WITHOUT ROWID;

-- One key may own several names, as on a household's computer.
CREATE TABLE keys (
    account TEXT NOT NULL REFERENCES accounts,
    fingerprint TEXT NOT NULL,
    added INTEGER NOT NULL,
    last_used INTEGER NOT NULL,
    PRIMARY KEY (account, fingerprint)
) WITHOUT ROWID;

-- An account's one-time code, as its SHA-256.
CREATE TABLE codes (
    account TEXT PRIMARY KEY REFERENCES accounts,
    digest TEXT NOT NULL UNIQUE,
    expires INTEGER NOT NULL
) WITHOUT ROWID;

-- Bans and mutes. `marks` is a JSON list of the key fingerprints and seat codes that one covers.
CREATE TABLE sanctions (
    kind TEXT NOT NULL CHECK (kind IN ('ban', 'mute')),
    target TEXT NOT NULL,
    is_address INTEGER NOT NULL,
    since INTEGER NOT NULL,
    marks TEXT NOT NULL,
    PRIMARY KEY (kind, target, is_address)
) WITHOUT ROWID;

CREATE TABLE results (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    ended INTEGER NOT NULL,
    free_will INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    ended_by TEXT NOT NULL,
    winner TEXT
);

-- A seat in a result. In a rated game, mu and sigma are from before it, and rating from after.
CREATE TABLE parts (
    result INTEGER NOT NULL REFERENCES results,
    seat INTEGER NOT NULL,
    name TEXT NOT NULL,
    account TEXT REFERENCES accounts,
    won INTEGER NOT NULL,
    gave_up INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    mu REAL,
    sigma REAL,
    rating INTEGER,
    change INTEGER,
    PRIMARY KEY (result, seat)
) WITHOUT ROWID;
CREATE INDEX parts_of_account ON parts (account, result);
CREATE INDEX parts_unseen ON parts (account, result) WHERE NOT seen;

-- Each account's totals, which change in the same transaction as its results.
CREATE TABLE standings (
    account TEXT PRIMARY KEY REFERENCES accounts,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    fair_share REAL NOT NULL,
    rated_games INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    sort_key REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX ladder ON standings (sort_key, account);

-- How long each game in play has waited for an answer, while the server was running.
CREATE TABLE waits (
    game TEXT PRIMARY KEY,
    events INTEGER NOT NULL,
    seconds REAL NOT NULL
) WITHOUT ROWID;

-- A table that has not begun and keeps seats for the invited, as JSON.
CREATE TABLE invitations (
    id TEXT PRIMARY KEY,
    room TEXT NOT NULL
) WITHOUT ROWID;
