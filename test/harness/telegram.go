package harness

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// TelegramToken is the one token that a Telegram accepts, and TelegramUser the one who writes to it.
const (
	TelegramToken = "123456:scripted-telegram-token-0123456789"
	TelegramUser  = 4242
)

// Telegram stands in for the Bot API on loopback. Give its URL as a channel's apiRoot.
type Telegram struct {
	*httptest.Server
	mu      sync.Mutex
	updates []object
	sent    []string
}

// NewTelegram starts the server.
func NewTelegram() *Telegram {
	t := &Telegram{}
	t.Server = httptest.NewServer(http.HandlerFunc(t.serve))
	return t
}

func telegramMessage(id int, text string) object {
	person := object{"id": TelegramUser, "is_bot": false, "first_name": "Yuki", "username": "yuki"}
	return object{"message_id": id, "date": time.Now().Unix(), "text": text, "from": person, "chat": object{"id": TelegramUser, "type": "private", "first_name": "Yuki"}}
}

// Write sends the bot a direct message.
func (t *Telegram) Write(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := len(t.updates) + 1
	t.updates = append(t.updates, object{"update_id": id, "message": telegramMessage(id, text)})
}

// Got reports whether the bot has sent a message that holds text.
func (t *Telegram) Got(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.sent, func(message string) bool { return strings.Contains(message, text) })
}

func (t *Telegram) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	method, authorized := strings.CutPrefix(r.URL.Path, "/bot"+TelegramToken+"/")
	if !authorized {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"ok":false,"error_code":401,"description":"Unauthorized"}`)
		return
	}
	var call struct {
		Offset int
		Text   string
	}
	_ = json.NewDecoder(r.Body).Decode(&call) // some calls have no body
	if method == "getUpdates" {
		time.Sleep(300 * time.Millisecond) // a long poll, cut short
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var result any = true
	switch method {
	case "getMe":
		result = object{"id": 123456, "is_bot": true, "first_name": "Scripted", "username": "scripted_bot"}
	case "getUpdates":
		result = append([]object{}, t.updates[min(max(call.Offset-1, 0), len(t.updates)):]...)
	case "sendMessage", "editMessageText":
		t.sent = append(t.sent, call.Text)
		result = telegramMessage(1000+len(t.sent), call.Text)
	}
	_ = json.NewEncoder(w).Encode(object{"ok": true, "result": result})
}
