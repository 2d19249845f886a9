package chat

import (
	"fmt"
	"hash/maphash"
	"strings"
	"sync"
	"time"
)

const keptDecisions = 500

// decisions remembers what was done with the latest updates, loads and transcript reads, for a bug
// report. It holds no text: a chat is a hash that means nothing outside this run.
type decisions struct {
	mu   sync.Mutex
	ring []decision
	// next is where the ring is written once it is full.
	next int
}

type decision struct {
	at     time.Time
	chat   uint32
	reason string
	count  int
}

var chatSeed = maphash.MakeSeed()

// note records a reason, which must be a constant. A repeat adds to the count of the last entry.
func (d *decisions) note(key, reason string, count int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry := decision{time.Now(), uint32(maphash.String(chatSeed, key)), reason, count}
	if n := len(d.ring); n > 0 {
		if last := &d.ring[(d.next+n-1)%n]; last.chat == entry.chat && last.reason == reason {
			last.count += count
			return
		}
	}
	if len(d.ring) < keptDecisions {
		d.ring = append(d.ring, entry)
	} else {
		d.ring[d.next], d.next = entry, (d.next+1)%keptDecisions
	}
}

// Decisions lists them, oldest first, one to a line.
func (d *decisions) Decisions() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	var text strings.Builder
	for i := range d.ring {
		entry := d.ring[(d.next+i)%len(d.ring)]
		fmt.Fprintf(&text, "%s %08x %s %d\n", entry.at.Format("15:04:05.000"), entry.chat, entry.reason, entry.count)
	}
	return text.String()
}
