package bridge

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/wire"
	"clawx/gateway/transcript"
)

const (
	statusRunning = sdk.ToolCallStatusInProgress
	statusDone    = sdk.ToolCallStatusCompleted
	statusFailed  = sdk.ToolCallStatusFailed
	// wrapperTool is the tool through which the model calls those outside the core set.
	wrapperTool = "tool_call"
	planTool    = "progress_card"
)

var toolKinds = map[string]sdk.ToolKind{
	"read": sdk.ToolKindRead, "ls": sdk.ToolKindRead, "view_image": sdk.ToolKindRead,
	"write": sdk.ToolKindEdit, "edit": sdk.ToolKindEdit, "apply_patch": sdk.ToolKindEdit,
	"exec": sdk.ToolKindExecute, "process": sdk.ToolKindExecute,
	"web_search": sdk.ToolKindSearch, "memory_search": sdk.ToolKindSearch, "tool_search": sdk.ToolKindSearch,
	"web_fetch": sdk.ToolKindFetch,
}

// tool is one call. It is never changed, only replaced.
type tool struct {
	// id is unique in its turn, which callID is not with every provider.
	id, callID string
	name       string
	input      json.RawMessage
	wrapped    bool
	status     sdk.ToolCallStatus
	result     toolResult
}

type toolResult struct {
	Content transcript.Content `json:"content"`
	Details json.RawMessage    `json:"details,omitempty"`
}

type planStep struct {
	Step   string              `json:"step"`
	Status sdk.PlanEntryStatus `json:"status"`
}

func (t *tool) running() bool { return t.status == statusRunning }

func (t *tool) with(status sdk.ToolCallStatus, result toolResult) *tool {
	next := *t
	next.status, next.result = status, result
	return &next
}

// call returns the newest part for a call, or for the wrapper around it.
func (r *reply) call(id, parentID string) *part {
	for _, p := range slices.Backward(r.parts) {
		if p.tool != nil && (p.tool.callID == id || p.tool.wrapped && p.tool.callID == parentID) {
			return p
		}
	}
	return nil
}

// start records a call, unless it is under way already.
func (r *reply) start(id, parentID, name string, input json.RawMessage) *part {
	known := r.call(id, parentID)
	if known != nil && (known.tool.running() || known.tool.callID != id) {
		return known
	}
	t := &tool{id: id, callID: id, name: name, input: input, status: statusRunning}
	if known != nil {
		t.id += "#" + strconv.Itoa(len(r.parts))
	}
	var inner struct {
		ID   string          `json:"id"`
		Args json.RawMessage `json:"args"`
	}
	if name == wrapperTool && json.Unmarshal(input, &inner) == nil && inner.ID != "" {
		t.name, t.input, t.wrapped = inner.ID[strings.LastIndex(inner.ID, ":")+1:], inner.Args, true
	}
	p := r.add(&part{kind: wire.ToolCall, tool: t})
	r.nextMessage()
	return p
}

// progress records the output so far of a call that is under way.
func (r *reply) progress(id, parentID string, result toolResult) {
	if p := r.call(id, parentID); p != nil && p.tool.running() {
		p.tool = p.tool.with(statusRunning, result)
	}
}

// end records a result. Of a wrapped call's two, the inner one comes first and is the one kept.
func (r *reply) end(id, parentID, name string, result toolResult, failed bool) {
	p := r.call(id, parentID)
	if p == nil {
		p = r.start(id, parentID, name, nil)
	}
	if !p.tool.running() {
		return
	}
	if failed {
		p.tool = p.tool.with(statusFailed, result)
		return
	}
	p.tool = p.tool.with(statusDone, result)
	var input struct {
		Plan []planStep `json:"plan"`
	}
	if p.tool.name == planTool && json.Unmarshal(p.tool.input, &input) == nil && input.Plan != nil {
		r.plan = input.Plan
	}
}

// hasCutOutput reports whether the Gateway shortened a result in its event. The transcript has it whole.
func (r *reply) hasCutOutput() bool {
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.tool != nil && strings.HasSuffix(p.tool.output(), "…(truncated)…") })
}

// update describes the call in full, or what has changed since before.
func (t *tool) update(before *tool) wire.Update {
	u := wire.Update{Kind: wire.ToolUpdate, ToolCallID: t.id, Status: t.status}
	if before == nil {
		var args map[string]json.RawMessage
		_ = json.Unmarshal(t.input, &args) // a model may send anything
		u.Kind, u.Title, u.RawInput, u.ToolKind = wire.ToolCall, toolTitle(t.name, args), t.input, cmp.Or(toolKinds[t.name], sdk.ToolKindOther)
		if path := argument(args["path"]); path != "" {
			u.Locations = []sdk.ToolCallLocation{{Path: path}}
		}
	}
	if output := t.output(); output != "" {
		u.Content.List = []wire.ToolContent{{Type: "content", Content: wire.Text(output)}}
	}
	if !t.running() && t.result.Content != nil {
		u.RawOutput, _ = json.Marshal(t.result)
	}
	return u
}

// output is the result's text, or the bare error where the runtime wrapped one in JSON.
func (t *tool) output() string {
	var details struct {
		Error string `json:"error"`
	}
	if t.status == statusFailed && json.Unmarshal(t.result.Details, &details) == nil && details.Error != "" {
		return details.Error
	}
	return t.result.Content.Text()
}

// toolTitle is "name: arguments": the one argument that says what the call is about, or else all.
func toolTitle(name string, args map[string]json.RawMessage) string {
	const limit = 160
	for _, key := range []string{"command", "path", "query", "url"} {
		if value := argument(args[key]); value != "" {
			return name + ": " + transcript.Headline(value, limit)
		}
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(args)) {
		pairs = append(pairs, key+": "+cmp.Or(argument(args[key]), string(args[key])))
	}
	if len(pairs) == 0 {
		return name
	}
	return name + ": " + transcript.Headline(strings.Join(pairs, ", "), limit)
}

// argument returns a JSON string's text, and "" for any other value.
func argument(raw json.RawMessage) string {
	var text string
	_ = json.Unmarshal(raw, &text)
	return text
}
