package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cif/cif"
	"github.com/cif/cif/site"
)

// A pageEdit is a line of "cif muted --edits".
type pageEdit struct {
	Target string `json:"target"`
	cif.Edit
}

func (cmd *mutedCommand) runOnFolder(ctx context.Context, c *console, target []string) error {
	f, err := openFolder(cmd.state)
	if err != nil {
		return err
	}
	pages, err := f.pages(ctx)
	if len(target) > 0 {
		pages, err = f.find(ctx, target[0])
	}
	if err != nil {
		return err
	}
	changes, err := cmd.prepare(ctx, f, pages, len(target) > 0)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := change(); err != nil {
			return err
		}
	}
	if cmd.edits {
		return cmd.listEdits(ctx, c, f, pages)
	}
	return cmd.listMutes(ctx, c, f, pages)
}

// prepare looks up all keys before anything is stored, so that a wrong one changes nothing.
func (cmd *mutedCommand) prepare(ctx context.Context, f *folder, pages []cif.Target, areNamed bool) (changes []func() error, err error) {
	wishes, err := cmd.wishes()
	if err != nil {
		return nil, err
	}
	for _, w := range wishes {
		holders, err := f.pagesThatKnow(ctx, pages, w)
		if err != nil {
			return nil, err
		}
		for _, page := range holders {
			changes = append(changes, func() error { return f.monitor.Update(ctx, page, w.apply) })
		}
	}
	for _, key := range cmd.noise {
		edit, scope, err := f.findEdit(ctx, pages, strings.TrimSpace(key))
		if err != nil {
			return nil, err
		}
		if areNamed {
			scope = pages
		}
		changes = append(changes, func() error { return f.monitor.MarkNoise(ctx, scope, edit) })
	}
	return changes, nil
}

func (f *folder) pagesThatKnow(ctx context.Context, pages []cif.Target, w wish) (holders []cif.Target, err error) {
	for _, page := range pages {
		state, err := f.monitor.State(ctx, page)
		if err == nil {
			_, err = w.apply(state)
		}
		if err == nil {
			holders = append(holders, page)
		} else if !errors.Is(err, cif.ErrNotFound) {
			return nil, fmt.Errorf("%s: %w", nameOf(page), err)
		}
	}
	if len(holders) == 0 {
		return nil, fmt.Errorf("no page has the key %q", w.key)
	}
	return holders, nil
}

// findEdit returns the newest edit with a key, and the pages that had it with
// the rest of their sites.
func (f *folder) findEdit(ctx context.Context, pages []cif.Target, key string) (edit cif.Edit, scope []cif.Target, err error) {
	sites := map[string]cif.Target{}
	for _, page := range pages {
		recent, _, err := f.recentEdits(ctx, page)
		if err != nil {
			return edit, nil, err
		}
		i := slices.IndexFunc(recent.Edits, func(e cif.Edit) bool { return e.Key == key })
		if i < 0 {
			continue
		}
		if edit.Kind != "" && describeEdit(edit) != describeEdit(recent.Edits[i]) {
			return edit, nil, fmt.Errorf("pages have different edits with the key %q; name one page as TARGET", key)
		}
		edit = recent.Edits[i]
		if recent.Site.URL == "" {
			scope = append(scope, page)
		} else {
			sites[keyOf(recent.Site)] = recent.Site
		}
	}
	if edit.Kind == "" {
		return edit, nil, fmt.Errorf("no recent edit has the key %q; --edits lists them", key)
	}
	for _, target := range sites {
		siblings, err := site.Stored(ctx, f.monitor, site.Site{Target: target})
		if err != nil {
			return edit, nil, err
		}
		scope = append(scope, siblings...)
	}
	return edit, scope, nil
}

func describeEdit(e cif.Edit) string {
	text := e.Before + e.After
	switch e.Kind {
	case cif.EditModified:
		text = e.Before + " → " + e.After
	case cif.EditMoved:
		text = e.After
	}
	return fmt.Sprintf("%-8s  %s", e.Kind, oneLine(text))
}

func (cmd *mutedCommand) listEdits(ctx context.Context, c *console, f *folder, pages []cif.Target) error {
	var failures []error
	for _, page := range pages {
		recent, _, err := f.recentEdits(ctx, page)
		failures = append(failures, err)
		if len(recent.Edits) > 0 {
			failures = append(failures, cmd.say(c, "# "+nameOf(page)))
		}
		for _, e := range recent.Edits {
			if cmd.asJSON {
				err = printJSON(c.out, pageEdit{nameOf(page), e})
			} else {
				err = cmd.say(c, e.Key+"  "+describeEdit(e))
			}
			if err != nil {
				return err
			}
		}
	}
	return errors.Join(failures...)
}

func (cmd *mutedCommand) listMutes(ctx context.Context, c *console, f *folder, pages []cif.Target) error {
	var failures []error
	for _, page := range pages {
		state, err := f.monitor.State(ctx, page)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", nameOf(page), err))
		} else if mutes := state.Muted(); len(mutes) > 0 {
			failures = append(failures, cmd.say(c, "# "+nameOf(page)), cmd.list(c, nameOf(page), mutes))
		}
	}
	if hasSaidNothing := len(failures) == 0; hasSaidNothing {
		return cmd.say(c, "Nothing is muted")
	}
	return errors.Join(failures...)
}
