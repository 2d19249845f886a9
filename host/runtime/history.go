package runtime

import (
	"context"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"

	"clawx/host/api"
)

// Versions implements api.ConfigHistory.
func (s *Service) Versions(ctx context.Context) ([]api.ConfigVersion, error) {
	kept, err := s.config.Versions(ctx)
	versions := make([]api.ConfigVersion, len(kept))
	for i, v := range kept {
		versions[i] = api.ConfigVersion{ID: v.ID, Time: v.Time, Cause: v.Cause, Good: v.Good}
	}
	return versions, Failure(err)
}

// lastGoodConfig returns the newest earlier version that a Gateway has run on, or 0.
func (s *Service) lastGoodConfig(ctx context.Context) int64 {
	versions, _ := s.config.Versions(ctx)
	for i, version := range versions {
		if i > 0 && version.Good {
			return version.ID
		}
	}
	return 0
}

// Diff implements api.ConfigHistory.
func (s *Service) Diff(ctx context.Context, versionID int64) ([]api.DiffHunk, error) {
	text, previous, err := s.options.Store.ConfigText(ctx, versionID)
	if err != nil {
		return nil, Failure(err)
	}
	tidy := strings.NewReplacer("\r\n", "\n", "\uFEFF", "")
	text, previous = tidy.Replace(text), tidy.Replace(previous)
	diff, err := udiff.ToUnifiedDiff("", "", previous, udiff.Lines(previous, text), udiff.DefaultContextLines)
	var hunks []api.DiffHunk
	for _, found := range diff.Hunks {
		var hunk api.DiffHunk
		from, to := found.FromLine, found.ToLine
		for _, l := range found.Lines {
			line := api.DiffLine{Text: strings.TrimSuffix(l.Content, "\n")}
			if l.Kind != udiff.Insert {
				line.Old, from = from, from+1
			}
			if l.Kind != udiff.Delete {
				line.New, to = to, to+1
			}
			hunk = append(hunk, line)
		}
		hunks = append(hunks, hunk)
	}
	return hunks, Failure(err)
}

// Restore implements api.ConfigHistory.
func (s *Service) Restore(ctx context.Context, versionID int64) error {
	// A version from before the seed, or from before the app was moved, would not start as it is.
	seed, err := s.seed()
	if err != nil {
		return Failure(err)
	}
	defer s.configChanged()
	if err := s.config.Restore(ctx, versionID, seed.Apply); err != nil {
		return Failure(err)
	}
	if g := s.Status().Gateway; g.State == api.GatewayError && !g.Attached {
		s.Start()
	}
	return nil
}
