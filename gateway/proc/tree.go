package proc

import (
	"slices"
	"time"
)

const (
	pollInterval = 20 * time.Millisecond
	// killWait bounds the wait for a killed process, which the kernel can hold in a stuck read.
	killWait = 5 * time.Second
)

// ID names one process for good: a pid is used again, but not with the same start time.
type ID struct {
	PID int `json:"pid"`
	// Started is opaque, and "" if the process had gone before it could be read.
	Started string `json:"started"`
}

// Identify returns the ID of the process with that pid, and whether it is running.
func Identify(pid int) (ID, bool) {
	started, running := startTime(pid)
	return ID{PID: pid, Started: started}, running
}

// Alive reports whether that very process still runs.
func (id ID) Alive() bool {
	now, running := Identify(id.PID)
	return running && now == id
}

// Tree returns the process and all its descendants, or nothing if it has gone.
func (id ID) Tree() []ID {
	if !id.Alive() {
		return nil
	}
	children := childrenByParent()
	tree := []ID{id}
	for i := 0; i < len(tree); i++ {
		for _, pid := range children[tree[i].PID] {
			if child, running := Identify(pid); running && descends(child, tree[i]) && !slices.Contains(tree, child) {
				tree = append(tree, child)
			}
		}
	}
	return tree
}

// Stop asks the process to exit, and after grace kills what is left of it and its descendants.
// Windows has no way to ask, so there it kills at once.
func (id ID) Stop(grace time.Duration) {
	// Descendants can be found only while their parent lives.
	tree := id.Tree()
	if grace > 0 && len(tree) > 0 && askToExit(id.PID) {
		awaitExit([]ID{id}, grace)
		tree = append(tree, id.Tree()...)
	}
	for _, member := range tree {
		if member.Alive() {
			kill(member.PID)
		}
	}
	awaitExit(tree, killWait)
}

func awaitExit(ids []ID, limit time.Duration) {
	deadline := time.Now().Add(limit)
	for slices.ContainsFunc(ids, ID.Alive) && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}
