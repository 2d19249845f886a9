-- What the user has typed and the Gateway does not have yet.
CREATE TABLE drafts (
    key TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    sending TEXT NOT NULL,
    unsent INTEGER NOT NULL,
    workspace TEXT NOT NULL
) STRICT;

-- The last known list of chats. It holds no messages.
CREATE TABLE chats (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    opening TEXT NOT NULL,
    opening_sought INTEGER NOT NULL,
    channel TEXT NOT NULL,
    workspace TEXT NOT NULL,
    updated INTEGER NOT NULL,
    has_messages INTEGER NOT NULL,
    busy INTEGER NOT NULL,
    unread INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    archived INTEGER NOT NULL
) STRICT;
