package config

// Load reads a config that no Coordinator looks after, with its includes merged in.
func Load(path string) (Doc, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	_, doc, err := load(path, text)
	return doc, err
}

// NamesSecret reports whether a setting or a variable of that name holds a secret.
func NamesSecret(key string) bool { return literals().key.MatchString(key) }
