package skills

import (
	"context"
	"errors"
	"strings"

	"clawx/host/api"
	"clawx/host/extension"
)

// ClawHub returns the extension that makes ClawHub the marketplace. The Gateway talks to it.
func (s *Service) ClawHub() extension.Extension {
	return extension.Extension{ID: "clawhub", Setup: func(scope extension.Scope) error {
		return errors.Join(extension.Handle(scope, api.SearchSkills, s.searchHub), extension.Handle(scope, api.InstallSkill, s.installFromHub))
	}}
}

func (s *Service) searchHub(ctx context.Context, query string) (offers []api.SkillOffer, err error) {
	var found struct {
		Results []struct{ InstallRef, Registry, DisplayName, Summary, Version, TrustState string }
	}
	err = s.Runtime.Ask(ctx, "skills.search", skillCall{Query: strings.TrimSpace(query)}, &found)
	for _, r := range found.Results {
		offers = append(offers, api.SkillOffer{
			Reference: r.InstallRef, Registry: r.Registry, Name: r.DisplayName, Summary: r.Summary, Version: r.Version, Unscanned: r.TrustState != "",
		})
	}
	return offers, err
}

func (s *Service) installFromHub(ctx context.Context, reference string) (struct{}, error) {
	doc, err := s.Runtime.ReadConfig(ctx)
	if err == nil {
		err = s.install(ctx, skillCall{AgentID: doc.AgentIDs()[0], Source: "clawhub", Slug: reference})
	}
	return struct{}{}, err
}
