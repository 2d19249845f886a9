-- The paths of the files that are attached to a draft, each followed by a NUL.
ALTER TABLE drafts ADD COLUMN files BLOB NOT NULL DEFAULT x'';
