package moving

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/api"
	"clawx/host/runtime"
)

// scopes returns the top of the config and each agent, since all of them can have tools.
func scopes(doc config.Doc) []config.Doc {
	all := []config.Doc{doc}
	for _, agent := range agents(doc) {
		all = append(all, agent)
	}
	return all
}

// fullAccessScopes returns the scopes in which commands run unasked, as they do by OpenClaw's default.
func fullAccessScopes(doc config.Doc) (full []config.Doc) {
	for i, scope := range scopes(doc) {
		exec := scope.Object("tools", "exec")
		mode, security, ask := exec.String("mode"), exec.String("security"), exec.String("ask")
		if mode == "full" || mode == "" && (security == "full" || security == "" && i == 0) && ask != "always" {
			full = append(full, scope)
		}
	}
	return full
}

// settleAccess puts the user's answer in place of the access that the old config gave.
func settleAccess(doc config.Doc, fullAccess bool, seed config.Seed) {
	for _, scope := range fullAccessScopes(doc) {
		scope.Delete("tools", "exec", "security")
		scope.Delete("tools", "exec", "ask")
		if scope.Set(api.ApprovalAsk, "tools", "exec", "mode"); fullAccess {
			scope.Set(api.ApprovalFull, "tools", "exec", "mode")
		}
	}
	if fullAccess {
		doc.Fill(false, "tools", "fs", "workspaceOnly")
		return
	}
	// Each of these would be a way around the question.
	safe := config.Doc{}
	_ = seed.Apply(safe)
	doc.Set(sortedSet(append(doc.Strings("tools", "deny"), safe.Strings("tools", "deny")...)), "tools", "deny")
	doc.Delete("cron", "triggers", "enabled")
	for _, scope := range scopes(doc) {
		scope.Delete("tools", "fs", "workspaceOnly")
		if scope.Get("tools", "elevated") != nil {
			scope.Set(false, "tools", "elevated", "enabled")
		}
	}
}

// revokeAccess removes the approvals that were given for good, and the access of single chats.
func revokeAccess(ctx context.Context, db *database) error {
	_, err := db.query(ctx, "session_nodes", `UPDATE %s SET entry_json = json_remove(entry_json, '$.execSecurity', '$.execAsk', '$.elevatedLevel') WHERE json_valid(entry_json)`)
	if err == nil {
		_, err = db.query(ctx, "session_nodes", `UPDATE %s SET entry_json = json_remove(entry_json, '$.permissionMode')
			WHERE json_valid(entry_json) AND entry_json ->> 'permissionMode' = 'full'`)
	}
	return cmp.Or(err, db.empty(ctx, "exec_approvals_config"))
}

// tokenVariables names the channels that a variable alone switches on.
var tokenVariables = map[string]string{"TELEGRAM_BOT_TOKEN": "telegram", "DISCORD_BOT_TOKEN": "discord", "SLACK_BOT_TOKEN": "slack"}

// nameChannels writes out the channels that are on without a word in the config.
func nameChannels(doc config.Doc, keys *keyring) {
	for name, channel := range tokenVariables {
		if keys.values[runtime.VariablePrefix+name] != "" {
			doc.Fill(true, "channels", channel, "enabled")
		}
	}
}

// pauseChannels comes after the conversion, which binds only a channel that is on to its agent.
func pauseChannels(doc config.Doc, report *api.Arrival) {
	for _, id := range doc.ChannelIDs() {
		if doc.Get("channels", id, "enabled") != false {
			doc.Set(false, "channels", id, "enabled")
			report.Channels = append(report.Channels, id)
		}
	}
}

// bindAccounts gives the default agent the accounts that were its own without a binding. The
// conversion does so too, but not for a channel that is off or whose plugin is missing.
func bindAccounts(doc config.Doc) {
	for _, channel := range doc.ChannelIDs() {
		for _, account := range doc.AccountIDs(channel) {
			bound := slices.ContainsFunc(doc.Objects("bindings"), func(binding config.Doc) bool {
				match := binding.Object("match")
				narrowed := slices.ContainsFunc(match.Keys(), func(key string) bool { return key != "channel" && key != "accountId" })
				return !narrowed && match["channel"] == channel && slices.Contains([]string{account, "*"}, cmp.Or(match.String("accountId"), config.DefaultAccount))
			})
			if ids := doc.AgentIDs(); !bound && len(ids) > 1 {
				doc.Set(append(doc.List("bindings"), config.Doc{"agentId": ids[0], "match": config.Doc{"channel": channel, "accountId": account}}), "bindings")
			}
		}
	}
}

// pauseBackground switches off the turns that OpenClaw schedules by itself.
func pauseBackground(doc config.Doc, report *api.Arrival) {
	beats := !strings.HasPrefix(doc.String("agents", "defaults", "heartbeat", "every"), "0")
	for _, agent := range agents(doc) {
		if every := agent.String("heartbeat", "every"); every != "" && !strings.HasPrefix(every, "0") {
			beats = true
			agent.Delete("heartbeat", "every")
		}
	}
	if doc.Set("0m", "agents", "defaults", "heartbeat", "every"); beats {
		report.Switches = append(report.Switches, api.Heartbeat)
	}
	if dreaming := doc.Object("plugins", "entries", "memory-core", "config", "dreaming"); dreaming["enabled"] == true {
		dreaming["enabled"], report.Switches = false, append(report.Switches, api.NightlyMemory)
	}
	if review := doc.Object("skills", "workshop", "autonomous"); cmp.Or(review.String("mode"), "off") != "off" {
		review["mode"], report.Switches = "off", append(report.Switches, api.SkillReview)
	}
}

// pauseTasks returns the names of the tasks that were on.
func pauseTasks(ctx context.Context, db *database) ([]string, error) {
	return db.query(ctx, "cron_jobs", `UPDATE %s SET enabled = 0, job_json = json_set(job_json, '$.enabled', json('false')),
		state_json = json_remove(state_json, '$.nextRunAtMs', '$.runningAtMs', '$.queuedAtMs') WHERE enabled AND `+usersTask+` RETURNING name`)
}

// readVariables adds the variables in the source's .env to its config, less those that steer OpenClaw.
func (src *source) readVariables(keys *keyring) {
	data, _ := os.ReadFile(in(src.dir, ".env")) // most have none
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !ok || strings.HasPrefix(name, "#") || value == "" {
			continue
		}
		if end := strings.IndexByte(value[1:], value[0]); strings.IndexByte(`"'`, value[0]) >= 0 && end >= 0 {
			value = value[1 : end+1]
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		src.doc.Set(strings.TrimSpace(value), "env", "vars", name)
	}
	for _, variables := range []config.Doc{src.doc.Object("env"), src.doc.Object("env", "vars")} {
		for name := range variables {
			if strings.HasPrefix(name, "OPENCLAW_") {
				if isSecret(name, variables.String(name)) {
					keys.note(variables.String(name))
				}
				delete(variables, name)
			}
		}
	}
}

// inlineSecrets writes the secrets that the config takes from files of the source, or from its
// database, into the config in memory. Those files are then left behind.
func (src *source) inlineSecrets(ctx context.Context, scratch string) (err error) {
	take := func(written string) (string, bool) {
		path := src.resolve(written)
		if written == "" || !runtime.Within(src.dir, path) {
			return "", false
		}
		data, err := os.ReadFile(path)
		src.leftOut = append(src.leftOut, path)
		return strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")), err == nil
	}
	var used []string
	eachValue(map[string]any(src.doc), nil, func(path []string, value any) any {
		object, _ := value.(config.Doc)
		if token, ok := take(object.String("tokenFile")); ok && path[0] == "channels" {
			object["botToken"] = token
			delete(object, "tokenFile")
		}
		switch provider, id := object.String("provider"), object.String("id"); {
		case id != "" && object.String("source") == "file":
			if text, ok := take(src.doc.String("secrets", "providers", provider, "path")); ok {
				used = append(used, provider)
				return pointTo(text, id)
			}
		case id != "" && object.String("source") == "store":
			var found []string
			err = cmp.Or(err, read(ctx, in(src.dir, "state/openclaw.sqlite"), scratch, func(db *database) (err error) {
				found, err = db.query(ctx, "secret_store_entries", `SELECT value FROM %s WHERE name = ? AND kind = 'secret' AND deleted_at_ms IS NULL`, id)
				return err
			}))
			if len(found) > 0 {
				return found[0]
			}
		}
		return nil
	})
	for _, provider := range used {
		if src.doc.Delete("secrets", "providers", provider); src.doc.String("secrets", "defaults", "file") == provider {
			src.doc.Delete("secrets", "defaults", "file")
		}
	}
	return err
}

// pointTo returns the secret that a reference names in a file: a JSON pointer's, or the whole text.
func pointTo(text, pointer string) string {
	var doc config.Doc
	if !strings.HasPrefix(pointer, "/") || json.Unmarshal([]byte(text), &doc) != nil {
		return text
	}
	path := strings.Split(pointer[1:], "/")
	for i := range path {
		path[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(path[i])
	}
	return doc.String(path...)
}

// forgetProfiles removes what the config says about the keys that have left OpenClaw's stores.
func forgetProfiles(doc config.Doc, goes func(profile config.Doc) bool) {
	profiles, order := doc.Object("auth", "profiles"), doc.Object("auth", "order")
	for id := range profiles {
		if goes(profiles.Object(id)) {
			delete(profiles, id)
		}
	}
	for provider := range order {
		if ids := slices.DeleteFunc(order.Strings(provider), func(id string) bool { return profiles[id] == nil }); len(ids) == 0 {
			delete(order, provider)
		} else {
			order.Set(ids, provider)
		}
	}
}
