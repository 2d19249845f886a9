package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// typeCheck reports the type errors that the module in dir and its tests have on system. "go vet"
// cannot, since Fyne needs that system's C compiler. Names from C go unchecked.
func typeCheck(dir, system string) error {
	packages, err := list(dir, system, "-test", "./...")
	if err != nil {
		return err
	}
	fset := token.NewFileSet()
	checked := map[string]*types.Package{}
	var faults []string
	for _, p := range packages {
		if strings.HasSuffix(p.ImportPath, ".test") { // the generated main of a test
			continue
		}
		var files []*ast.File
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			file, err := parser.ParseFile(fset, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
		ours := p.Module != nil && p.Module.Main
		config := types.Config{
			FakeImportC: true, IgnoreFuncBodies: !ours,
			Importer: importer(func(path string) *types.Package { return checked[cmp.Or(p.ImportMap[path], path)] }),
			Error: func(err error) {
				if ours && !slices.Contains(faults, err.Error()) {
					faults = append(faults, err.Error())
				}
			},
		}
		path, _, _ := strings.Cut(p.ImportPath, " ")
		checked[p.ImportPath], _ = config.Check(path, fset, files, nil) // config.Error has seen each error
	}
	if len(faults) > 0 {
		return fmt.Errorf("type errors on %s:\n%s", system, strings.Join(faults, "\n"))
	}
	return nil
}

type importer func(path string) *types.Package

func (find importer) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if found := find(path); found != nil {
		return found, nil
	}
	return nil, errors.New("go list did not name it")
}
