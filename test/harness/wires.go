package harness

import (
	"encoding/json"
	"fmt"
)

// completionsWire speaks OpenAI's Chat Completions.
type completionsWire struct {
	*output
	said  string
	calls []object
}

func (w *completionsWire) body(kind string, choice object) object {
	choice["index"] = 0
	return object{"id": fmt.Sprint("chatcmpl-", w.serial), "object": kind, "model": w.model, "choices": []object{choice}}
}

func (w *completionsWire) delta(delta object) {
	w.event(w.body("chat.completion.chunk", object{"delta": delta}))
}

func (w *completionsWire) thought(text string) { w.delta(object{"reasoning_content": text}) }

func (w *completionsWire) text(text string) {
	w.said += text
	w.delta(object{"content": text})
}

func (w *completionsWire) call(id, tool, args string) {
	call := object{"index": len(w.calls), "id": id, "type": "function", "function": object{"name": tool, "arguments": args}}
	w.calls = append(w.calls, call)
	w.delta(object{"tool_calls": []object{call}})
}

func (w *completionsWire) end(why ending) object {
	reason := [...]string{endStop: "stop", endTools: "tool_calls", endLength: "length"}[why]
	last := w.body("chat.completion.chunk", object{"delta": object{}, "finish_reason": reason})
	whole := w.body("chat.completion", object{"message": object{"role": "assistant", "content": w.said, "tool_calls": w.calls}, "finish_reason": reason})
	last["usage"] = object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	whole["usage"] = last["usage"]
	w.event(last)
	w.send("data: [DONE]\n\n")
	return whole
}

// anthropicWire speaks Anthropic's Messages.
type anthropicWire struct {
	*output
	started bool
	blocks  []object
	open    string // the type of the last block, until it is closed
}

func (w *anthropicWire) message(content []object, reason any) object {
	return object{
		"id": fmt.Sprint("msg_", w.serial), "type": "message", "role": "assistant", "model": w.model, "content": content,
		"stop_reason": reason, "usage": object{"input_tokens": InputTokens, "output_tokens": OutputTokens},
	}
}

func (w *anthropicWire) delta(delta object) {
	w.event(object{"type": "content_block_delta", "index": len(w.blocks) - 1, "delta": delta})
}

// settle starts the message if need be, and closes the open block.
func (w *anthropicWire) settle() {
	if !w.started {
		w.started = true
		w.event(object{"type": "message_start", "message": w.message([]object{}, nil)})
	}
	if w.open == "thinking" {
		w.delta(object{"type": "signature_delta", "signature": "scripted"})
	}
	if w.open != "" {
		w.event(object{"type": "content_block_stop", "index": len(w.blocks) - 1})
	}
	w.open = ""
}

func (w *anthropicWire) begin(kind string, block object) {
	w.settle()
	block["type"] = kind
	w.event(object{"type": "content_block_start", "index": len(w.blocks), "content_block": block})
	w.blocks, w.open = append(w.blocks, block), kind
}

func (w *anthropicWire) write(kind, text string) {
	if w.open != kind {
		w.begin(kind, object{kind: ""})
	}
	block := w.blocks[len(w.blocks)-1]
	block[kind] = block[kind].(string) + text
	w.delta(object{"type": kind + "_delta", kind: text})
}

func (w *anthropicWire) thought(text string) { w.write("thinking", text) }

func (w *anthropicWire) text(text string) { w.write("text", text) }

func (w *anthropicWire) call(id, tool, args string) {
	block := object{"id": id, "name": tool, "input": object{}}
	w.begin("tool_use", block)
	block["input"] = json.RawMessage(args)
	w.delta(object{"type": "input_json_delta", "partial_json": args})
}

func (w *anthropicWire) end(why ending) object {
	reason := [...]string{endStop: "end_turn", endTools: "tool_use", endLength: "max_tokens"}[why]
	w.settle()
	w.event(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": OutputTokens}})
	w.event(object{"type": "message_stop"})
	return w.message(w.blocks, reason)
}

// responsesWire speaks OpenAI's Responses.
type responsesWire struct {
	*output
	started bool
	items   []object
	open    object // the item being written, or nil
	said    string // its text so far
}

func (w *responsesWire) response(status string) object {
	return object{"id": fmt.Sprint("resp_", w.serial), "object": "response", "model": w.model, "status": status, "output": w.items}
}

func (w *responsesWire) progress(name string, fields object) {
	fields["type"], fields["output_index"], fields["item_id"] = "response."+name, len(w.items), w.open["id"]
	fields["content_index"], fields["summary_index"] = 0, 0
	w.event(fields)
}

// settle starts the response if need be, and closes the open item.
func (w *responsesWire) settle() {
	if !w.started {
		w.started = true
		w.event(object{"type": "response.created", "response": w.response("in_progress")})
	}
	switch w.open["type"] {
	case nil:
		return
	case "reasoning":
		w.open["summary"] = []object{{"type": "summary_text", "text": w.said}}
	case "message":
		w.open["content"] = []object{{"type": "output_text", "text": w.said}}
	case "function_call":
		w.open["arguments"] = w.said
	}
	w.open["status"] = "completed"
	w.progress("output_item.done", object{"item": w.open})
	w.items, w.open, w.said = append(w.items, w.open), nil, ""
}

func (w *responsesWire) begin(prefix string, item object) {
	w.settle()
	item["id"] = fmt.Sprintf("%s_%dx%d", prefix, w.serial, len(w.items))
	w.open = item
	w.progress("output_item.added", object{"item": item})
}

func (w *responsesWire) write(name, text string) {
	w.said += text
	w.progress(name+".delta", object{"delta": text})
}

func (w *responsesWire) thought(text string) {
	if w.open["type"] != "reasoning" {
		w.begin("rs", object{"type": "reasoning", "summary": []object{}})
		w.progress("reasoning_summary_part.added", object{"part": object{"type": "summary_text", "text": ""}})
	}
	w.write("reasoning_summary_text", text)
}

func (w *responsesWire) text(text string) {
	if w.open["type"] != "message" {
		w.begin("msg", object{"type": "message", "role": "assistant", "content": []object{}})
		w.progress("content_part.added", object{"part": object{"type": "output_text", "text": ""}})
	}
	w.write("output_text", text)
}

func (w *responsesWire) call(id, tool, args string) {
	w.begin("fc", object{"type": "function_call", "call_id": id, "name": tool, "arguments": ""})
	w.write("function_call_arguments", args)
}

func (w *responsesWire) end(why ending) object {
	w.settle()
	whole := w.response("completed")
	if why == endLength {
		whole["status"], whole["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	whole["usage"] = object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	w.event(object{"type": fmt.Sprint("response.", whole["status"]), "response": whole})
	return whole
}
