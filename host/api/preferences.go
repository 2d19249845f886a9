package api

// Preferences keeps the user's choices about the app itself.
type Preferences interface {
	Get() Prefs
	// Update applies change at once and stores the result in the background.
	Update(change func(*Prefs))
}

// Prefs is stored as JSON. The zero value of each field is its default.
type Prefs struct {
	// Theme is "light", "dark", or "" for the system's.
	Theme string `json:"theme,omitempty"`
	// Language is "en", "zh", "ja", "ru", or "" for the system's.
	Language string `json:"language,omitempty"`
	// ZoomSteps counts presses of zoom in, less those of zoom out.
	ZoomSteps int `json:"zoomSteps,omitempty"`
	// WizardDone is set once the first-run wizard was finished or skipped, or proved needless.
	WizardDone       bool    `json:"wizardDone,omitempty"`
	CtrlEnterSends   bool    `json:"ctrlEnterSends,omitempty"`
	SidebarCollapsed bool    `json:"sidebarCollapsed,omitempty"`
	SidebarWidth     float32 `json:"sidebarWidth,omitempty"`
	WindowWidth      float32 `json:"windowWidth,omitempty"`
	WindowHeight     float32 `json:"windowHeight,omitempty"`
	// NoUpdateCheck turns off the check for updates after the start.
	NoUpdateCheck bool `json:"noUpdateCheck,omitempty"`
	// Developer reveals the developer's tools in Settings.
	Developer bool `json:"developer,omitempty"`
	// BridgeCommand replaces "clawx acp" with another ACP agent: a program and its arguments.
	BridgeCommand []string `json:"bridgeCommand,omitempty"`
}
