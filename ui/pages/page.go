// Package pages holds the wizard, Models and Settings. Each other page has a package below it.
package pages

import (
	"fyne.io/fyne/v2"

	"clawx/host/api"
)

// Page is a screen that follows the host.
type Page interface {
	fyne.CanvasObject
	Handle(api.Event)
}
