-- The model and thinking level chosen for a chat that the Gateway does not know yet, as a URL query.
ALTER TABLE drafts ADD COLUMN options TEXT NOT NULL DEFAULT '';
