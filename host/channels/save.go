package channels

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/titanous/json5"
	"golang.org/x/text/width"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/form"
	"clawx/host/logging"
)

var accountID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

func refuse(field api.Field, code api.Code, detail string) error {
	return &api.Error{Kind: api.Validation, Code: code, Field: field, Detail: detail}
}

// edit is a form that has been checked.
type edit struct {
	api.Sender
	adding bool
	// values has the settings that change, with nil for one that goes.
	values  map[string]any
	secrets map[string]string
	// botKey is the field that identifies the bot, and bot its new value, if it has one.
	botKey, bot string
}

// Save implements api.Channels.
func (s *Service) Save(ctx context.Context, opened api.ChannelForm, id string, typed map[string]string) error {
	e, err := interpret(opened, id, typed)
	if err != nil {
		return err
	}
	// A running Gateway hides the tokens that the file has.
	stored, _ := s.runtime.Config().ReadManaged(ctx)
	for _, other := range stored.AccountIDs(e.Channel) {
		rival := api.Sender{Channel: e.Channel, AccountID: other}
		switch {
		case s.runtime.Config().Attached():
		case other == e.AccountID && e.adding:
			return refuse(api.FieldAccount, api.CodeAccountTaken, "")
		case other != e.AccountID && e.bot != "" && e.bot == cmp.Or(own(stored, rival).String(e.botKey), s.runtime.Vault().Get(secretID(rival, e.botKey))):
			return refuse(api.Field(e.botKey), api.CodeSameBot, other)
		}
	}
	proxy := s.runtime.TelegramProxy()
	err = s.runtime.ChangeWithSecrets(ctx, cause, e.secrets, func(doc config.Doc) error {
		err := e.apply(doc)
		if e.adding && e.Channel == telegram && proxy != "" {
			doc.Fill(proxy, "channels", telegram, "proxy")
		}
		return err
	})
	s.savedAt.Store(e.Sender, time.Now())
	return err
}

func interpret(opened api.ChannelForm, id string, typed map[string]string) (edit, error) {
	e := edit{Sender: opened.Sender, adding: opened.AccountID == "", values: map[string]any{}, secrets: map[string]string{}}
	if e.adding {
		if e.AccountID = strings.ToLower(strings.TrimSpace(width.Fold.String(id))); !accountID.MatchString(e.AccountID) {
			return e, refuse(api.FieldAccount, api.CodeBadAccountID, "")
		}
	}
	for _, field := range opened.Fields {
		text := typed[field.Key]
		value, err := parse(field, text)
		if err == nil && field.Required && !field.Stored && value == nil && (e.adding || text != field.Value) {
			err = form.Require(api.Field(field.Key), "")
		}
		if err != nil && (text != field.Value || field.Required) {
			return e, err
		}
		if e.adding && field.Key == "dmPolicy" && text == "" && field.Default != "" {
			e.values[field.Key] = field.Default
		}
		if text == field.Value || field.Kind == api.KindSecret && value == nil {
			continue
		}
		if e.values[field.Key] = value; field.Required {
			e.botKey, e.bot = field.Key, asText(value)
		}
		if field.Kind == api.KindSecret && !field.Exposed {
			secret := secretID(e.Sender, field.Key)
			e.secrets[secret], e.values[field.Key] = asText(value), config.Ref(secret)
		}
	}
	return e, nil
}

// parse returns the value for the config, or nil for a blank.
func parse(field api.FormField, typed string) (value any, err error) {
	name, text := api.Field(field.Key), strings.TrimSpace(typed)
	switch {
	case text == "":
		return nil, nil
	case field.Kind == api.KindSecret:
		if text, err = form.Secret(name, typed); text == "" {
			return nil, err
		}
		logging.Hide(text)
	case field.Kind == api.KindChoice && (text == "true" || text == "false"):
		return text == "true", nil
	case field.Kind == api.KindNumber:
		number, err := strconv.ParseFloat(width.Fold.String(text), 64)
		if err != nil || number-number != 0 {
			return nil, refuse(name, api.CodeBadNumber, "")
		}
		return number, nil
	case field.Kind == api.KindList:
		return form.List(text), nil
	case field.Kind == api.KindJSON:
		if err := json5.Unmarshal([]byte(text), &value); err != nil {
			return nil, refuse(name, api.CodeBadJSON, err.Error())
		}
		return value, nil
	default:
		text, err = form.Line(name, typed)
	}
	return text, err
}

func (e edit) apply(doc config.Doc) error {
	switch exists := own(doc, e.Sender) != nil; {
	case exists && e.adding:
		return refuse(api.FieldAccount, api.CodeAccountTaken, "")
	case !exists && !e.adding:
		return missing(e.Sender)
	case e.adding:
		doc.Set(true, "channels", e.Channel, "enabled")
		if !slices.Contains(single, e.Channel) {
			doc.Set(true, "channels", e.Channel, "accounts", e.AccountID, "enabled")
		}
		// Of several agents, none answers an account that has no binding.
		bind(doc, e.Sender, doc.AgentIDs()[0])
	}
	settings := own(doc, e.Sender)
	for key, value := range e.values {
		if settings.Delete(key); value != nil {
			settings.Set(value, key)
		}
	}
	// "*" lets everyone in, and OpenClaw wants it with the open policy. It comes and goes with that.
	if policy, changed := e.values["dmPolicy"]; changed {
		was := entries(effective(doc, e.Sender, "allowFrom"))
		allowed := slices.DeleteFunc(append([]string{}, was...), func(id string) bool { return id == "*" })
		if policy == "open" {
			allowed = append(allowed, "*")
		}
		if !slices.Equal(was, allowed) {
			settings.Set(allowed, "allowFrom")
		}
	}
	return nil
}
