package moving

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"clawx/config"
	"clawx/host/api"
)

// Survey implements api.Moving.
func (s *Service) Survey(ctx context.Context, folder string) (contents api.Contents, _ error) {
	_, err := s.work(ctx, false, func(ctx context.Context, scratch string) error {
		src, err := openSource(folder, s.Home)
		if err != nil {
			return err
		}
		all, err := src.inventory(ctx, s.Home)
		if err == nil {
			contents, err = describe(ctx, src.doc, all, scratch)
		}
		contents.Path, contents.Outside = src.dir, src.outside
		return err
	})
	return contents, err
}

// describe sums up a profile in the form of any version of OpenClaw.
func describe(ctx context.Context, doc config.Doc, all inventory, scratch string) (api.Contents, error) {
	c := api.Contents{Bytes: all.bytes, Channels: doc.ChannelIDs(), Providers: doc.Object("models", "providers").Keys(), FullAccess: len(fullAccessScopes(doc)) > 0}
	for id, agent := range agents(doc) {
		c.Agents = append(c.Agents, cmp.Or(agent.String("name"), id))
	}
	if slices.Sort(c.Agents); len(c.Agents) == 0 {
		c.Agents = []string{config.MainAgent}
	}
	if model, _ := doc.Model("agents", "defaults", "model"); strings.Contains(model, "/") {
		c.Providers = sortedSet(append(c.Providers, model[:strings.Index(model, "/")]))
	}
	var chats []string
	for _, e := range all.entries {
		var index map[string]json.RawMessage
		switch {
		case path.Base(e.name) == "SKILL.md" && path.Base(path.Dir(path.Dir(e.name))) == "skills" && strings.Count(e.name, "/") == 3:
			c.Skills++
		case isOwnState(e.name) && strings.HasSuffix(e.name, "/sessions/sessions.json"):
			data, _ := os.ReadFile(e.path)
			_ = json.Unmarshal(data, &index) // the conversion reports an index that is damaged
			chats = slices.AppendSeq(chats, maps.Keys(index))
		case e.name == stateName+"/cron/jobs.json":
			var older struct{ Jobs []json.RawMessage }
			data, _ := os.ReadFile(e.path)
			_ = json.Unmarshal(data, &older)
			c.Tasks += len(older.Jobs)
		case e.isDatabase():
			if err := read(ctx, e.path, scratch, func(db *database) error {
				keys, err := db.query(ctx, "session_nodes", `SELECT session_key FROM %s`)
				tasks, tasksErr := db.query(ctx, "cron_jobs", `SELECT job_id FROM %s WHERE `+usersTask)
				chats, c.Tasks = append(chats, keys...), c.Tasks+len(tasks)
				return cmp.Or(err, tasksErr)
			}); err != nil {
				return c, err
			}
		}
	}
	c.Chats = len(slices.DeleteFunc(sortedSet(chats), func(key string) bool { return strings.Contains(key, ":run:") }))
	return c, nil
}

// usersTask is the condition that tells a user's task from one that OpenClaw derives from its config.
const usersTask = `json_extract(job_json, '$.declarationKey') IS NULL`
