package api

import "context"

// Skills manages what agents know how to do. Changes are reported by ConfigChanged.
type Skills interface {
	// List is sorted by name. With the Gateway down it has the skills on this computer.
	List(ctx context.Context) ([]SkillDetails, error)
	SetEnabled(ctx context.Context, key string, on bool) error
	// OpenFolder shows a skill's folder in the file manager, or for "" the one for new skills.
	OpenFolder(ctx context.Context, key string) error
	// Files lists a local skill's files, by paths with forward slashes.
	Files(ctx context.Context, key string) ([]string, error)
	// Read returns the content of one of its Files.
	Read(ctx context.Context, key, path string) (string, error)
	Uninstall(ctx context.Context, key string) error
	// InstallTool runs one of a skill's Installers on the Gateway.
	InstallTool(ctx context.Context, key, installerID string) error
}

// SkillDetails describes a skill.
type SkillDetails struct {
	Key, Name, Description, Version, Author, Emoji string
	// Source is "workspace", "project", "personal", "managed", "bundled" or "extra".
	Source string
	Path   string
	// AgentID is an agent that has the skill.
	AgentID string
	// Always marks a core skill, which cannot be switched off.
	Enabled, Always bool
	// Local is set for a skill on this computer, and Removable for one that the user installed.
	Local, Removable bool
	// Missing names the programs, variables and settings that it lacks.
	Missing    []string
	Installers []SkillInstaller
}

// SkillInstaller is a way to get a program that a skill needs.
type SkillInstaller struct{ ID, Label string }

// SkillOffer is a skill in a marketplace. Its author wrote all of it but Reference and Registry.
type SkillOffer struct {
	Reference, Registry    string
	Name, Summary, Version string
	// Unscanned is set where the marketplace has not checked it.
	Unscanned bool
}

// The actions of a marketplace of skills.
const (
	SearchSkills Action[string, []SkillOffer] = "marketplace.search"
	// InstallSkill takes the Reference of an offer, and gives the default agent that skill.
	InstallSkill Action[string, struct{}] = "marketplace.install"
)

// The causes for which a skill cannot be used.
const (
	CodeSkillMissing  Code = "skill-missing"
	CodeSkillTooLarge Code = "skill-too-large"
)
