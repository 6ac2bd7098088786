// Command compile writes the lexicon's tables from its files of words. It runs
// in the lexicon's folder, through "go generate".
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/cif/cif/internal/lexicon"
)

func main() {
	tables, err := lexicon.Compile(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	for name, table := range tables {
		if err := os.WriteFile(filepath.Join("compiled", name), table, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
