package chromium

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/cenkalti/backoff/v5"
)

// preferences make a PDF a download, since its viewer shows no text. They also
// stop connections being opened ahead of need: when one of those breaks, the
// browser sends its request again, even a POST.
const preferences = `{"plugins": {"always_open_pdf_externally": true}, "net": {"network_prediction_options": 2}}`

// removeTries outlasts a killed browser's other processes, which may still write.
const removeTries = 4

// newProfile makes the temporary folder in which a browser keeps its files.
func newProfile() (string, error) {
	folder, err := os.MkdirTemp("", "cif-chromium-")
	if err != nil {
		return "", err
	}
	err = os.Mkdir(filepath.Join(folder, "Default"), 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, "Default", "Preferences"), []byte(preferences), 0o600)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	return folder, nil
}

// removeProfile removes the files of a browser that has ended. One that was
// killed leaves its socket in a second temporary folder, which the profile links to.
func removeProfile(folder string) error {
	if socket, err := os.Readlink(filepath.Join(folder, "SingletonSocket")); err == nil {
		beside := filepath.Dir(socket)
		for _, name := range []string{socket, filepath.Join(beside, "SingletonCookie"), beside} {
			_ = os.Remove(name) // the browser may have come that far itself
		}
	}
	remove := func() (struct{}, error) { return struct{}{}, os.RemoveAll(folder) }
	_, err := backoff.Retry(context.Background(), remove, backoff.WithMaxTries(removeTries))
	return err
}
