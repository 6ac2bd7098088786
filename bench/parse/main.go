// Command parse builds the tree of each page in a folder, and does no more. It
// is what "cif replay" is timed against.
package main

import (
	"bytes"
	"log"
	"os"
	"path/filepath"

	"golang.org/x/net/html"
)

func main() {
	names, err := filepath.Glob(filepath.Join(os.Args[1], "*.html"))
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range names {
		body, err := os.ReadFile(name)
		if err == nil {
			_, err = html.Parse(bytes.NewReader(body))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
