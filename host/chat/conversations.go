package chat

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"sync"
	"time"

	"clawx/acp"
	"clawx/acp/model"
	"clawx/acp/serial"
	"clawx/acp/sessionkey"
	"clawx/acp/timeline"
	"clawx/config/store"
	"clawx/host/api"
)

// Conversations implements api.Conversations.
//
// Every change to a conversation is made under mu and followed by advance, which works out what
// is due next. What has to wait, for the Gateway or the bridge, runs on the conversation's queue.
type Conversations struct {
	*shared
	list *List

	mu         sync.Mutex
	all        map[string]*conversation
	open, last string
	// lastNew is the time in the newest key that New has made.
	lastNew   int64
	hasClosed bool
	// generations counts the successful loads.
	generations int
}

// conversation is one chat. Its timeline is in memory only while it is on screen or at work.
type conversation struct {
	key   string
	queue serial.Queue
	draft string
	// files are the paths attached to the draft.
	files   []string
	backlog backlog
	saved   store.Draft
	// unsent is true while the Gateway has no such chat.
	unsent bool
	// workspace is "" until it is chosen or the bridge has reported it.
	workspace string
	// options are the choices made while it is unsent, which only the bridge would otherwise know.
	options url.Values

	timeline *model.Timeline
	view     view
	reading  *reading
	// generation names the last successful load, and is 0 once the chat is released. root is the
	// workspace as that load found it, with its links resolved.
	generation int
	root       string
	// client is the bridge on which the chat is open, or nil.
	client *acp.Client
	// loading is the load under way. outdated asks for another, and err stands in the way of one.
	loading  *load
	outdated bool
	err      *api.Error
	older    int

	// outgoing is the message from here whose turn has yet to end.
	outgoing *outgoing
	// prompting is true while the bridge owes an answer to a prompt, which can outlast its turn.
	prompting *outgoing
	requests  map[string]*acp.Request
	// ticking is the question with several answers that was last answered, and that may be put again.
	ticking string
	owed    owedStop
}

func (c *conversation) hasDraft() bool {
	return c.draft != "" || len(c.files) > 0 || len(c.backlog.messages) > 0
}

var emptyTimeline = &model.Timeline{}

// find returns the conversation for a key, and makes one if need be.
func (cs *Conversations) find(key string) *conversation {
	c := cs.all[key]
	if c == nil {
		c = &conversation{key: key, queue: serial.Queue{Workers: &cs.workers}, saved: store.Draft{Key: key}, timeline: emptyTimeline}
		cs.all[key] = c
	}
	return c
}

// change runs fn on a conversation, and then does whatever has become due.
func (cs *Conversations) change(key string, fn func(*conversation)) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if !cs.hasClosed {
		c := cs.find(key)
		fn(c)
		cs.advance(c)
	}
}

func (cs *Conversations) changeEach(concerns func(*conversation) bool, fn func(*conversation)) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.all {
		if !cs.hasClosed && concerns(c) {
			fn(c)
			cs.advance(c)
		}
	}
}

func (cs *Conversations) advance(c *conversation) {
	c.dequeue()
	active := c.timeline.Active() != nil
	switch needed := c.key == cs.open || c.outgoing != nil || active || c.backlog.due() || c.owed.due(); {
	case c.prompting != nil:
	case !needed:
		cs.release(c)
	case c.loading != nil || c.err != nil:
	case c.client == nil || c.outdated:
		cs.startLoad(c)
	case c.outgoing != nil && !active:
		cs.startPrompt(c)
	}
	local := pending{asking: len(c.requests) > 0}
	if out := c.outgoing; out != nil {
		local.title, local.workspace, local.since = out.title, c.workspace, out.turn.Started
	}
	cs.list.setPending(c.key, local)
	cs.saveDraft(c)
	cs.Publish(api.ConversationChanged{Key: c.key})
}

// New implements api.Conversations.
func (cs *Conversations) New(agentID, workspace string) string {
	agentID = cmp.Or(agentID, cs.list.defaultAgent())
	if workspace == cs.list.describe(sessionkey.For(agentID, "")).Workspace {
		workspace = "" // the agent's own, wherever the Gateway turns out to have it
	}
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.lastNew = max(time.Now().UnixMilli(), cs.lastNew+1)
	c := cs.find(sessionkey.For(agentID, "session-"+strconv.FormatInt(cs.lastNew, 10)))
	c.unsent, c.workspace = true, workspace
	return c.key
}

// Compose implements api.Conversations.
func (cs *Conversations) Compose(agentID, workspace string) string {
	agentID, newest := cmp.Or(agentID, cs.list.defaultAgent()), ""
	cs.mu.Lock()
	for key, c := range cs.all {
		if c.unsent && c.hasDraft() && c.outgoing == nil && sessionkey.Agent(key) == agentID {
			newest = max(newest, key)
		}
	}
	cs.mu.Unlock()
	if newest != "" {
		return newest
	}
	return cs.New(agentID, workspace)
}

// MainKey implements api.Conversations.
func (cs *Conversations) MainKey(agentID string) string {
	return sessionkey.Main(cmp.Or(agentID, cs.list.defaultAgent()))
}

// Open implements api.Conversations.
func (cs *Conversations) Open(key string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.hasClosed {
		return
	}
	left, lastBefore := cs.all[cs.open], cs.all[cs.last]
	cs.open = key
	cs.list.setOnScreen(key)
	if key != "" {
		cs.setLast(key)
		cs.advance(cs.find(key))
	}
	if left != nil && left.key != key {
		cs.advance(left)
	}
	if lastBefore != nil {
		cs.saveDraft(lastBefore)
	}
}

// Last implements api.Conversations.
func (cs *Conversations) Last() string {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.last
}

// Get implements api.Conversations.
func (cs *Conversations) Get(key string) api.Conversation {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.find(key)
	view := api.Conversation{
		Key: key, AgentID: sessionkey.Agent(key), Workspace: cs.workspace(c), Unsent: c.unsent && c.outgoing == nil && c.view.scheduled == nil,
		Loading: c.loading != nil && !c.unsent, Err: c.err, Timeline: c.view.of(c.timeline, cs.workspace(c)),
		Generation: c.generation, Queue: c.backlog.messages, QueuePaused: c.backlog.paused,
	}
	if out := c.outgoing; out != nil && !out.sent {
		view.Timeline = timeline.Begin(view.Timeline, out.turn)
	}
	return view
}

func (cs *Conversations) workspace(c *conversation) string {
	return cmp.Or(c.workspace, cs.list.describe(c.key).Workspace)
}

// Running implements api.Conversations.
func (cs *Conversations) Running() (count int) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, c := range cs.all {
		if c.outgoing != nil || c.timeline.Active() != nil {
			count++
		}
	}
	return count
}

// SetWorkspace implements api.Conversations.
func (cs *Conversations) SetWorkspace(_ context.Context, key, path string) error {
	if path = cs.list.cleanFolder(path); path == cs.list.describe(sessionkey.For(sessionkey.Agent(key), "")).Workspace {
		path = ""
	}
	if path != "" {
		if err := cs.list.checkFolder(path, true); err != nil {
			return err
		}
	}
	err := invalid(api.CodeWorkspaceFixed)
	cs.change(key, func(c *conversation) {
		if c.unsent && c.outgoing == nil {
			c.workspace, c.err, c.outdated, err = path, nil, true, nil
		}
	})
	if err == nil && path != "" {
		cs.list.addRecent(path)
	}
	return err
}

// close leaves the stored state as it is now, so that a message on its way returns to its draft.
func (cs *Conversations) close() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.hasClosed = true
	for _, c := range cs.all {
		if out := c.outgoing; out != nil {
			cs.oweStop(c)
			turn := *out.turn
			turn.State = model.TurnStopped
			out.ended <- &turn
			c.outgoing = nil
		}
	}
}
