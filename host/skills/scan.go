package skills

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"clawx/host/api"
)

const (
	manifest = "SKILL.md"
	// maxText is the largest file that is read.
	maxText = 256_000
)

// root is a folder of skills.
type root struct{ path, source, agentID string }

// scan returns the skills in a root, and in the groups directly inside it. A link that leads out
// of the root is not followed.
func (r root) scan() (skills []api.SkillDetails) {
	folder, err := os.OpenRoot(r.path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	direct, _ := fs.Glob(folder.FS(), "*/"+manifest)
	grouped, _ := fs.Glob(folder.FS(), "*/*/"+manifest)
	isSkill := map[string]bool{}
	for _, file := range append(direct, grouped...) {
		dir := path.Dir(file)
		text, fits, err := readText(folder, file)
		if err != nil || isSkill[path.Dir(dir)] || strings.HasPrefix(dir, ".") {
			continue
		}
		if isSkill[dir] = true; !fits {
			text = ""
		}
		skill := describe(path.Base(dir), text)
		skill.Source, skill.AgentID, skill.Local = r.source, r.agentID, true
		skill.Path, skill.Removable = filepath.Join(r.path, dir), r.source == "workspace" || r.source == "managed"
		skills = append(skills, skill)
	}
	return skills
}

// maxPreview bounds a file that is read to be shown.
const maxPreview = 20 << 20

// readPlain reads a plain file, up to one byte past limit.
func readPlain(folder *os.Root, name string, limit int64) ([]byte, error) {
	if info, err := folder.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, fs.ErrInvalid)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// readText reads a manifest, and reports whether it is within maxText.
func readText(folder *os.Root, name string) (text string, fits bool, err error) {
	data, err := readPlain(folder, name, maxText)
	return strings.NewReplacer("\uFEFF", "", "\r\n", "\n").Replace(string(data)), len(data) <= maxText, err
}

var frontMatter = regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\z)`)

// describe reads the text of a manifest.
func describe(folderName, text string) api.SkillDetails {
	var front struct {
		Name, Description, Version, Author string
		Metadata                           struct {
			OpenClaw struct {
				SkillKey string `yaml:"skillKey"`
				Emoji    string
				Always   bool
			}
		}
	}
	if match := frontMatter.FindStringSubmatch(text); match != nil {
		text = text[len(match[0]):]
		// People write colons into descriptions, which YAML refuses and OpenClaw takes.
		if yaml.Unmarshal([]byte(match[1]), &front) != nil {
			for line := range strings.Lines(match[1]) {
				key, value, _ := strings.Cut(line, ":")
				if field := map[string]*string{"name": &front.Name, "description": &front.Description}[key]; field != nil {
					*field = cmp.Or(*field, strings.Trim(value, " \t\n\"'"))
				}
			}
		}
	}
	firstLine, _, _ := strings.Cut(strings.TrimLeft(text, "# \t\n"), "\n")
	own, name := front.Metadata.OpenClaw, cmp.Or(front.Name, folderName)
	return api.SkillDetails{
		// OpenClaw looks a skill up by its name, whatever its folder is called.
		Key: cmp.Or(own.SkillKey, name), Name: name, Description: strings.TrimSpace(cmp.Or(front.Description, firstLine)),
		Version: front.Version, Author: front.Author, Emoji: own.Emoji, Always: own.Always,
	}
}
