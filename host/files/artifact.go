package files

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"clawx/gateway"
	"clawx/host/api"
)

type artifactAnswer struct {
	Artifact struct {
		Title, MimeType string
		SizeBytes       *int64
	}
	Data, URL string
}

func (s *Service) findArtifact(ctx context.Context, t *target) error {
	if !wellFormed(t.ref.Reference) {
		return refusal(api.CodeFileRefused)
	}
	var answer artifactAnswer
	err := s.Gateway.Call(ctx, "artifacts.download", map[string]string{"sessionKey": t.ref.Key, "artifactId": t.ref.Reference}, &answer)
	if _, refused := errors.AsType[*gateway.Error](err); refused {
		return &api.Error{Kind: api.Unsupported, Code: api.CodeFileMissing, Err: err}
	}
	t.download, t.Name = answer, cmp.Or(t.Name, api.SafeName(answer.Artifact.Title))
	t.ref.MimeType = cmp.Or(t.ref.MimeType, answer.Artifact.MimeType)
	if size := answer.Artifact.SizeBytes; size != nil {
		t.Size = *size
	}
	return err
}

func (s *Service) openArtifact(ctx context.Context, answer artifactAnswer) (io.ReadCloser, error) {
	if answer.URL == "" {
		return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(answer.Data))), nil
	}
	address, _, err := s.Gateway.Endpoint(ctx)
	if err != nil {
		return nil, err
	}
	body, err := gateway.Download(ctx, gateway.Options{Endpoint: gateway.Endpoint{URL: address}}, answer.URL)
	if err != nil {
		return nil, &api.Error{Kind: api.Unsupported, Code: "file-unreadable", Detail: err.Error(), Err: err}
	}
	return body, nil
}
