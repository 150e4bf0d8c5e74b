-- From version 1 to version 2, in one transaction. A new database takes this step too.

-- No query needs these. They are second copies, which `PRAGMA integrity_check` compares with the
-- rows, so that a changed bit in a name, a passphrase or a key is found.
CREATE INDEX accounts_copy ON accounts (name, passphrase, merged_into);
CREATE INDEX keys_copy ON keys (fingerprint);
