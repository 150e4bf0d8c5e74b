-- From version 1 to version 2, in one transaction. A new database takes this step too.

-- No query needs these. They are second copies, which `PRAGMA integrity_check` compares with the
-- rows, so that a changed bit in a name, a passphrase or a key is found.
CREATE INDEX accounts_copy ON accounts (name, passphrase, merged_into);
CREATE INDEX keys_copy ON keys (fingerprint);

-- A seat has won, lost or neither. Version 1 took every game that was played out for one or other.
ALTER TABLE parts RENAME COLUMN gave_up TO lost;
UPDATE parts SET lost = NOT won
    WHERE result IN (SELECT number FROM results WHERE ended_by != 'abandoned');

-- A rating is counted after so many of its player's games. A resignation counts before its game's
-- end, so the order of results doesn't say. A game that is still in play has '' for `ended_by`.
ALTER TABLE parts ADD COLUMN nth INTEGER;

-- Ratings that rest on ten games or more stand above the provisional ones.
UPDATE standings SET sort_key = 2e9 + mu WHERE rated_games >= 10;

-- A finished game by the name of its file, as JSON: its row in the lobby, and who may see it.
CREATE TABLE archive (
    file TEXT PRIMARY KEY,
    game TEXT NOT NULL
);

-- Those who were sent a notice, and have not been back since.
CREATE TABLE told (
    account TEXT PRIMARY KEY REFERENCES accounts
) WITHOUT ROWID;

-- What was said at each game in play, as a JSON list of names with their lines.
CREATE TABLE chats (
    game TEXT PRIMARY KEY,
    lines TEXT NOT NULL
);
