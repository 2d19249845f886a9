package bridge

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"clawx/acp/model"
	"clawx/acp/wire"
	"clawx/gateway"
)

// announcement is what the client has been told about a session, apart from its turns.
type announcement struct {
	options    []sdk.SessionConfigOption
	commands   []gateway.Command
	title      string
	used, size int
}

// announce tells the client what has changed of that.
func (s *session) announce() {
	if !s.open {
		return
	}
	a := &s.announced
	if options := s.options(); options != nil && !reflect.DeepEqual(options, a.options) {
		a.options = options
		s.send(wire.Update{Kind: wire.Options, Options: options})
	}
	if title := sessionTitle(s.row); title != "" && title != a.title {
		a.title = title
		s.send(wire.Update{Kind: wire.Info, Title: title})
	}
	if used, size := s.row.TotalTokens, s.row.ContextTokens; size > 0 && (used != a.used || size != a.size) {
		a.used, a.size = used, size
		s.send(wire.Update{Kind: wire.Usage, Used: &used, Size: size})
	}
	if commands := s.commands(); commands != nil && !reflect.DeepEqual(commands, a.commands) {
		a.commands = commands
		s.send(commandsUpdate(commands))
	}
}

func sessionTitle(row gateway.Session) string {
	return cmp.Or(row.Label, row.DerivedTitle, row.DisplayName)
}

func commandsUpdate(commands []gateway.Command) wire.Update {
	u := wire.Update{Kind: wire.Commands, Commands: []sdk.AvailableCommand{}}
	for _, c := range commands {
		command := sdk.AvailableCommand{Name: c.Name, Description: c.Description}
		var names []string
		for _, arg := range c.Args {
			names = append(names, arg.Name)
		}
		if names != nil {
			command.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: strings.Join(names, " ")}}
		}
		u.Commands = append(u.Commands, command)
	}
	return u
}

// options returns the model and, if it has a choice of them, its thinking levels.
func (s *session) options() []sdk.SessionConfigOption {
	current := cmp.Or(modelRef(s.row.ModelProvider, s.row.Model), s.agent().Model.Primary)
	var models, levels sdk.SessionConfigSelectOptionsUngrouped
	var level string
	for _, m := range s.models() {
		ref := modelRef(m.Provider, m.ID)
		if ref == current || m.Available == nil || *m.Available {
			models = append(models, choice(ref, fmt.Sprintf("%s (%s)", cmp.Or(m.Name, m.ID), m.Provider)))
		}
		if ref != current {
			continue
		}
		for _, l := range m.ThinkingLevels {
			levels = append(levels, choice(l.ID, cmp.Or(l.Label, l.ID)))
		}
		if level = s.row.ThinkingLevel; !offers(levels, level) {
			level = m.ThinkingDefault
		}
	}
	if models == nil {
		return nil
	}
	if current != "" && !offers(models, current) {
		models = append(models, choice(current, current))
	}
	options := []sdk.SessionConfigOption{selector(model.OptionModel, "Model", current, models)}
	if len(levels) > 1 {
		options = append(options, selector(model.OptionThinking, "Thinking", level, levels))
	}
	return options
}

func choice(value, name string) sdk.SessionConfigSelectOption {
	return sdk.SessionConfigSelectOption{Value: sdk.SessionConfigValueId(value), Name: name}
}

func offers(choices []sdk.SessionConfigSelectOption, value string) bool {
	return slices.ContainsFunc(choices, func(c sdk.SessionConfigSelectOption) bool { return string(c.Value) == value })
}

// selector makes an option whose id is also one of ACP's categories.
func selector(id, name, value string, choices sdk.SessionConfigSelectOptionsUngrouped) sdk.SessionConfigOption {
	return sdk.SessionConfigOption{Select: &sdk.SessionConfigOptionSelect{
		Id: sdk.SessionConfigId(id), Category: new(sdk.SessionConfigOptionCategory(id)), Name: name, Type: "select",
		CurrentValue: sdk.SessionConfigValueId(value), Options: sdk.SessionConfigSelectOptions{Ungrouped: &choices},
	}}
}

func (s *session) setOption(id, value string) (any, error) {
	conn, err := s.link.await(s.ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.options(), func(o sdk.SessionConfigOption) bool {
		return string(o.Select.Id) == id && offers(*o.Select.Options.Ungrouped, value)
	}) {
		return nil, fmt.Errorf("%q is not a choice for the option %q", value, id)
	}
	row, patch := s.row, map[string]*string{"key": &s.key}
	switch {
	case id == model.OptionThinking:
		row.ThinkingLevel, patch["thinkingLevel"] = value, &value
	case value == s.agent().Model.Primary: // the session follows its agent again
		row.ModelProvider, row.Model, patch["model"] = "", "", nil
	default:
		row.ModelProvider, row.Model, _ = strings.Cut(value, "/")
		patch["model"] = &value
	}
	if !s.unsent {
		if err := conn.Call(s.ctx, "sessions.patch", patch, nil); err != nil {
			return nil, err
		}
	}
	s.row = row
	s.announced.options = s.options()
	if len(s.announced.options) < 2 {
		s.row.ThinkingLevel = "" // the new model has no levels, and a new session would be refused with one
	}
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: s.announced.options}, nil
}
