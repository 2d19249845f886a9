package web

import "clawx/host/preview/decoded"

func Read(string) *decoded.Document { return &decoded.Document{} }
