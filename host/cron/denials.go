package cron

import (
	"context"
	"time"

	"clawx/acp/sessionkey"
	"clawx/gateway/transcript"
	"clawx/host/api"
)

// checkTime bounds how long one list may spend on transcripts. The next list goes on from there.
const checkTime = 3 * time.Second

// denialCheck finds, for one list, the runs that had a command denied. Their status does not tell.
type denialCheck struct {
	*Service
	until   time.Time
	byAgent map[string]*transcript.Runs
}

func (s *Service) newDenialCheck() denialCheck {
	return denialCheck{s, time.Now().Add(checkTime), map[string]*transcript.Runs{}}
}

type runID struct {
	job   string
	began int64
}

// check takes a finished run. Without a session key, that must be the job's latest.
func (d denialCheck) check(ctx context.Context, jobID string, run api.TaskRun) bool {
	id := runID{jobID, run.Time.UnixMilli()}
	if known, ok := d.denials.Load(id); ok {
		return known.(bool)
	} else if run.Status != "ok" || time.Now().After(d.until) {
		return false
	}
	if run.SessionKey == "" {
		latest, _ := d.readLog(ctx, jobID, 1)
		if len(latest) == 0 || !latest[0].Time.Equal(run.Time) {
			return false
		}
		run = latest[0]
	}
	agentID := sessionkey.Agent(run.SessionKey)
	if d.byAgent[agentID] == nil {
		d.byAgent[agentID] = &transcript.Runs{Call: d.runtime.Ask, AgentID: agentID}
	}
	rows, err := d.byAgent[agentID].Rows(ctx, run.SessionKey)
	denied := len(readOutput(rows, "").Denied) > 0
	if err == nil {
		d.denials.Store(id, denied)
	}
	return denied
}
