CREATE TABLE config_versions (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    time  INTEGER NOT NULL, -- Unix milliseconds
    cause TEXT NOT NULL,
    good  INTEGER NOT NULL DEFAULT 0, -- a Gateway has run on it
    text  TEXT NOT NULL -- with placeholders for secrets
) STRICT;
