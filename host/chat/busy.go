package chat

import (
	"time"

	"clawx/config/store"
	"clawx/gateway/transcript"
)

// busyCheck is how often a chat that is marked busy is asked about. The Gateway's last event about
// a channel's run can still call it active, and none follows.
const busyCheck = 5 * time.Second

// watchBusy arranges for the next check, if any chat is busy. The caller holds mu.
func (l *List) watchBusy() {
	if l.busyTimer == nil && !l.hasClosed && len(l.busyKeys()) > 0 {
		l.busyTimer = time.AfterFunc(busyCheck, func() { l.schedule(&l.syncing, nil, l.checkBusy) })
	}
}

func (l *List) busyKeys() (keys []string) {
	for key, row := range l.rows {
		if row.Busy {
			keys = append(keys, key)
		}
	}
	return keys
}

func (l *List) checkBusy() error {
	l.mu.Lock()
	keys := l.busyKeys()
	l.busyTimer = nil
	l.mu.Unlock()
	for _, key := range keys {
		page, err := transcript.ReadPage(l.life, l.Runtime, key, 0, 1)
		if err != nil {
			return err // the next connection lists everything again
		}
		l.edit(key, func(row *store.Chat) {
			now := merge(*row, page.Session, key == l.onScreen)
			row.Busy, row.Unread = now.Busy, now.Unread
		})
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchBusy()
	return nil
}
