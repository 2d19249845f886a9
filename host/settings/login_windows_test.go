package settings

import (
	"crypto/rand"
	"testing"
)

func isolateLogin(*testing.T) { runValue = "ClawX test " + rand.Text() }
