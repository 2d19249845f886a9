package harness

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Request is what a Model was asked.
type Request struct {
	Protocol, Key, Model string
	// Message is the newest text that the user wrote, after whatever the runtime put before it.
	Message string
	// Images counts the images that came with Message.
	Images int
	// Round counts the model's responses with tool calls since Message.
	Round int
	// ToolResult is what the last of those calls returned.
	ToolResult string
	// Tools names the tools on offer.
	Tools  []string
	Stream bool
	Header http.Header
	Body   []byte
}

// runtimeText matches what the runtime writes in the user's role: context, and nudges to go on.
var runtimeText = regexp.MustCompile(`^(\[[^]]*\] )?(<<<BEGIN_OPENCLAW|\[System\]|Continue the current task|The previous attempt did not)`)

// requestBody covers all three protocols.
type requestBody struct {
	Model    string          `json:"model"`
	Stream   bool            `json:"stream"`
	Messages []entry         `json:"messages"`
	Input    json.RawMessage `json:"input"`
	Tools    []struct {
		Name     string `json:"name"`
		Function struct {
			Name string `json:"name"`
		} `json:"function"`
	} `json:"tools"`
}

// entry is a message, or a block in one.
type entry struct {
	Role      string            `json:"role"`
	Type      string            `json:"type"`
	Text      string            `json:"text"`
	Content   json.RawMessage   `json:"content"`
	Output    json.RawMessage   `json:"output"`
	ToolCalls []json.RawMessage `json:"tool_calls"`
}

func apiKey(r *http.Request) string {
	return cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
}

func parseRequest(protocol string, r *http.Request) (Request, error) {
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var body requestBody
	if err := json.Unmarshal(raw, &body); err != nil {
		return Request{}, err
	}
	request := Request{Protocol: protocol, Key: apiKey(r), Model: body.Model, Stream: body.Stream, Header: r.Header, Body: raw}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, cmp.Or(tool.Name, tool.Function.Name))
	}
	afterResult := false
	for _, message := range append(body.Messages, entries(body.Input)...) {
		result, isResult := toolResult(message)
		text := userText(message)
		switch {
		case isResult:
			request.ToolResult = result
			if !afterResult {
				request.Round++
			}
		case text != "":
			request.Message, request.Round, request.ToolResult = text, 0, ""
			request.Images = len(slices.DeleteFunc(entries(message.Content), func(e entry) bool { return !strings.Contains(e.Type, "image") }))
		}
		afterResult = isResult
	}
	return request, nil
}

// entries reads a list of entries, or a string as the one entry that holds it.
func entries(raw json.RawMessage) []entry {
	var list []entry
	if json.Unmarshal(raw, &list) == nil {
		return list
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return nil
	}
	return []entry{{Role: "user", Text: text, Content: raw}}
}

func textOf(raw json.RawMessage) string {
	var text strings.Builder
	for _, block := range entries(raw) {
		text.WriteString(block.Text)
	}
	return text.String()
}

func toolResult(message entry) (string, bool) {
	switch {
	case message.Role == "tool":
		return textOf(message.Content), true
	case message.Type == "function_call_output":
		return textOf(message.Output), true
	}
	for _, block := range slices.Backward(entries(message.Content)) {
		if block.Type == "tool_result" {
			return textOf(block.Content), true
		}
	}
	return "", false
}

func userText(message entry) string {
	if message.Role != "user" {
		return ""
	}
	var text strings.Builder
	for _, block := range entries(message.Content) {
		if !runtimeText.MatchString(block.Text) {
			typed, _, _ := strings.Cut(block.Text, "\n\nRuntime: agent=")
			typed, _, _ = strings.Cut(typed, "\n\nContinue the current task")
			text.WriteString(typed)
		}
	}
	return text.String()
}
