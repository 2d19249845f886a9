package api

import (
	"context"
	"time"
)

// Images manages the one OpenAI-compatible endpoint with which agents make pictures.
type Images interface {
	Get(ctx context.Context) (ImageForm, error)
	// Save fails with CodeSecretStoreNeeded until Secrets has a store.
	Save(ctx context.Context, form ImageForm) error
	// Test has an agent's tool make one picture with the saved endpoint.
	Test(ctx context.Context, agentID string) (time.Duration, error)
	Clear(ctx context.Context) error
}

// ImageForm is the endpoint as the user typed it. BaseURL is "" while there is none.
type ImageForm struct {
	BaseURL, Model, TimeoutSeconds string
	// Key is never read back. Blank keeps the stored one.
	Key string
	// Private lets the endpoint be on a private network.
	Private bool
}

// FieldTimeout is the TimeoutSeconds of an ImageForm.
const FieldTimeout Field = "timeout"

// The causes for which an ImageForm is refused or fails.
const (
	CodeBareModel   Code = "bare-model"
	CodeBadTimeout  Code = "bad-timeout"
	CodeImageTaken  Code = "image-provider-taken"
	CodeImageFailed Code = "image-test-failed"
)
