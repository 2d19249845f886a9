package channels

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"clawx/config"
	"clawx/host/api"
)

var (
	// identities are the fields that tell one bot from another.
	identities = []string{"botToken", "token", "appId", "botId", "clientId"}
	// access are the fields that say who may write. They follow the credentials.
	access = []string{"dmPolicy", "allowFrom"}
	// rare matches the fields to fold away although the runtime does not.
	rare = regexp.MustCompile(`^(enabled|contextVisibility|requireMention|encryptKey|verificationToken|group|webhookSecret|userToken)|File$`)
)

// configSchema is the channels' part of the answer to config.schema.
type configSchema struct {
	Schema struct {
		Properties struct{ Channels node }
	}
	UIHints map[string]hint
}

type hint struct {
	Label, Help         string
	Sensitive, Advanced bool
}

// node is a JSON Schema.
type node struct {
	Type, Default, Const        any
	Enum                        []any
	AnyOf, OneOf                []node
	Items, AdditionalProperties *node
	Properties                  map[string]node
}

// UnmarshalJSON takes true and tuples, which say nothing that a form could use, as empty.
func (n *node) UnmarshalJSON(data []byte) error {
	type plain node
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*plain)(n))
}

// takes reports whether a value of a JSON type can fit.
func (n node) takes(kind string) bool {
	return n.Type == kind || slices.Contains(entries(n.Type), kind) ||
		slices.ContainsFunc(slices.Concat(n.AnyOf, n.OneOf), func(other node) bool { return other.takes(kind) })
}

// choices lists the values that fit, or nothing if there is no end to them.
func (n node) choices() (values []string) {
	switch {
	case n.Const != nil:
		return []string{asText(n.Const)}
	case n.Type == "boolean":
		return []string{"true", "false"}
	}
	for _, other := range slices.Concat(n.AnyOf, n.OneOf) {
		if len(other.choices()) == 0 {
			return nil
		}
		values = append(values, other.choices()...)
	}
	return append(values, entries(n.Enum)...)
}

func (n node) kind(sensitive bool) api.FieldKind {
	switch {
	case sensitive && n.takes("string"):
		return api.KindSecret
	case len(n.choices()) > 0:
		return api.KindChoice
	case n.takes("string") && !n.takes("object"):
		return api.KindText
	case n.takes("number") || n.takes("integer"):
		return api.KindNumber
	case n.Type == "array" && n.Items != nil && n.Items.takes("string"):
		return api.KindList
	}
	return api.KindJSON
}

// asText writes a value as it would be typed.
func asText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string, bool:
		return fmt.Sprint(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func (s *Service) readSchema(ctx context.Context) (*configSchema, error) {
	if kept := s.schema.Load(); kept != nil {
		return kept, nil
	}
	schema := new(configSchema)
	if err := s.runtime.Ask(ctx, "config.schema", struct{}{}, schema); err != nil {
		return nil, err
	}
	maps.DeleteFunc(schema.UIHints, func(path string, _ hint) bool {
		return !strings.HasPrefix(path, "channels.") || strings.Count(path, ".") != 2
	})
	s.schema.Store(schema)
	return schema, nil
}

// properties returns the settings of an account.
func (c *configSchema) properties(channel string) map[string]node {
	whole := c.Schema.Properties.Channels.Properties[channel].Properties
	if account := whole["accounts"].AdditionalProperties; account != nil && len(account.Properties) > len(whole)/2 {
		return account.Properties
	}
	whole = maps.Clone(whole)
	delete(whole, "accounts")
	delete(whole, "defaultAccount")
	return whole
}

// essentials stands in for the schema of a vendor's plugin that takes anything.
func essentials(channel string) map[string]node {
	properties := map[string]node{}
	for _, key := range map[string][]string{"qqbot": {"appId", "clientSecret"}, "wecom": {"botId", "secret"}, "dingtalk": {"clientId", "clientSecret"}}[channel] {
		properties[key] = node{Type: "string"}
	}
	return properties
}

// Form implements api.Channels.
func (s *Service) Form(ctx context.Context, account api.Sender) (api.ChannelForm, error) {
	form := api.ChannelForm{Sender: account}
	schema, err := s.readSchema(ctx)
	if err != nil {
		return form, err
	}
	doc, err := s.runtime.ReadConfig(ctx)
	if len(doc.AccountIDs(account.Channel)) == 0 {
		form.SuggestedID = config.DefaultAccount
	}
	listed, properties := s.listing(account.Channel), essentials(account.Channel)
	maps.Copy(properties, schema.properties(account.Channel))
	for key, n := range properties {
		h, hinted := schema.UIHints["channels."+account.Channel+"."+key]
		field := api.FormField{
			Key: key, Label: cmp.Or(strings.TrimPrefix(h.Label, listed.name+" "), spaced(key)), Help: h.Help,
			Kind: n.kind(h.Sensitive && !strings.HasSuffix(key, "File") || config.IsCredential(key)), Choices: n.choices(), Default: asText(n.Default),
			Required: key == identity(properties),
		}
		field.Advanced = !field.Required && (rare.MatchString(key) || field.Kind == api.KindJSON ||
			(h.Advanced || !hinted) && field.Kind != api.KindSecret && !slices.Contains(slices.Concat(listed.setup, access), key))
		switch value := effective(doc, account, key); field.Kind {
		case api.KindSecret:
			field.Stored, field.Exposed = own(doc, account)[key] != nil, !n.takes("object") || s.runtime.Config().Attached()
		case api.KindList:
			field.Value = strings.Join(entries(value), ", ")
		case api.KindJSON:
			if text, _ := json.Marshal(value); value != nil {
				field.Value = string(text)
			}
		default:
			field.Value = asText(value)
		}
		// A new account is closed to strangers, whatever its channel's own setting is.
		if key == "dmPolicy" && account.AccountID == "" && slices.Contains(field.Choices, "pairing") {
			field.Value, field.Default = "", "pairing"
		}
		form.Fields = append(form.Fields, field)
	}
	slices.SortFunc(form.Fields, func(a, b api.FormField) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Key, b.Key)) })
	return form, err
}

// identity returns the field that identifies a bot, or "".
func identity(properties map[string]node) string {
	for _, key := range identities {
		if _, has := properties[key]; has {
			return key
		}
	}
	return ""
}

func rank(field api.FormField) int {
	switch {
	case field.Required:
		return 0
	case slices.Contains(access, field.Key):
		return 2 + slices.Index(access, field.Key)
	}
	return 1
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// spaced turns "allowFrom" into "Allow From".
func spaced(key string) string {
	words := []rune(wordStart.ReplaceAllString(key, "$1 $2") + " ")
	return strings.TrimSpace(strings.ToUpper(string(words[0])) + string(words[1:]))
}
