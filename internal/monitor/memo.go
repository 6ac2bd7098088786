package monitor

import (
	"context"
	"encoding/json"
)

// Memo returns the memo of a list of pages, or nil.
func (m *Keeper[A]) Memo(ctx context.Context, t Target) (json.RawMessage, error) {
	stored, _, err := m.load(ctx, t)
	if err != nil {
		return nil, err
	}
	return stored.Memo, nil
}
