-- The messages that wait for a reply to end, as JSON. They share the draft's row, so that a message
-- moves between the two in one write.
ALTER TABLE drafts ADD COLUMN queue TEXT NOT NULL DEFAULT '';
