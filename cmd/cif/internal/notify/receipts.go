package notify

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cif/cif"
)

const (
	// nameBytes is too many for two alerts or receivers to share a name by chance.
	nameBytes = 16
	// keyRounds makes it slow to guess a receiver's password from its key. It is
	// what OWASP advises for stored passwords.
	keyRounds = 600_000
	// receiptLife ends the receipts of alerts that were dropped. An alert that still
	// waits then reaches the other receivers once more.
	receiptLife = 90 * 24 * time.Hour
)

// receipts is a folder that holds a folder for each alert that some receiver lacks,
// and in that an empty file for each receiver that has it.
type receipts string

func receiptsIn(state string) receipts {
	if state == "" {
		return ""
	}
	return receipts(filepath.Join(state, "receipts"))
}

// receiverKey names a receiver without giving away its address.
func receiverKey(address string) string {
	key, _ := pbkdf2.Key(sha256.New, address, []byte("cif receiver key"), keyRounds, nameBytes) // the lengths are valid
	return hex.EncodeToString(key)
}

// fingerprint names an alert. One that has come to cover more pages is news again.
func fingerprint(a cif.Alert) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", a.ID, urlsOf(a)))
	return hex.EncodeToString(sum[:nameBytes])
}

func (s receipts) folder(a cif.Alert) string { return filepath.Join(string(s), fingerprint(a)) }

func (s receipts) has(a cif.Alert, r receiver) bool {
	// The folder comes first, since the key is slow to make.
	return s != "" && exists(s.folder(a)) && exists(filepath.Join(s.folder(a), r.key()))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (s receipts) add(alerts []cif.Alert, r receiver) error {
	if s == "" || len(alerts) == 0 {
		return nil
	}
	s.prune()
	for _, a := range alerts {
		if err := os.MkdirAll(s.folder(a), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(s.folder(a), r.key()), nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s receipts) remove(a cif.Alert) {
	if s != "" {
		_ = os.RemoveAll(s.folder(a)) // what stays does no harm, and is pruned
	}
}

func (s receipts) prune() {
	folders, _ := os.ReadDir(string(s)) // there may be none yet
	for _, folder := range folders {
		info, err := folder.Info()
		isOurs := len(folder.Name()) == hex.EncodedLen(nameBytes)
		if err == nil && isOurs && time.Since(info.ModTime()) > receiptLife {
			_ = os.RemoveAll(filepath.Join(string(s), folder.Name()))
		}
	}
}
