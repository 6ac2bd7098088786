package detect

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/cif/cif/internal/memory"
)

// A Mute is one thing that a state ignores, or a wish that it should not.
type Mute struct {
	Key           string
	Reason        Reason
	Text, Section string
}

// Muted lists the mutes of the text, then those of the screenshot, and then the wishes.
func (s State) Muted() []Mute {
	if !s.HasBaseline() {
		return nil
	}
	return slices.Concat(exportMutes(s.Known.Muted()), s.mutedAreas(), exportMutes(s.Known.Wishes()))
}

// MutedSince lists what the state mutes and an earlier one did not.
func (s State) MutedSince(earlier State) []Mute {
	if !earlier.HasBaseline() {
		return s.Muted()
	}
	return append(exportMutes(s.Known.MutedSince(earlier.Known)), s.areasMutedSince(earlier)...)
}

func exportMutes(mutes []memory.Mute) (exported []Mute) {
	exported = slices.Grow(exported, len(mutes))
	for _, m := range mutes {
		exported = append(exported, Mute{FormatKey(m.Key), Reason(m.Reason.String()), m.Text, m.Section.String()})
	}
	return exported
}

// FormatKey spells the key of a place.
func FormatKey(key uint32) string { return hex.EncodeToString(binary.BigEndian.AppendUint32(nil, key)) }

// ParseKey is the inverse of FormatKey. It returns 0 for what is no key.
func ParseKey(text string) uint32 {
	key, err := strconv.ParseUint(text, 16, 32)
	if err != nil {
		return 0
	}
	return uint32(key)
}
