package word

import "clawx/host/preview/decoded"

func Open([]byte) (*decoded.Document, error) { return nil, decoded.Refusal("preview-none") }
