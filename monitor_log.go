package cif

import (
	"context"
	"errors"
	"log/slog"
)

// log writes a line about the check's target, if the monitor has a Logger.
func (c *check) log(ctx context.Context, level slog.Level, message string, attrs ...slog.Attr) {
	if c.Logger != nil {
		c.Logger.With("target", c.target.shownKey()).LogAttrs(ctx, level, message, attrs...)
	}
}

// logOutcome writes the one line that every check has.
func (c *check) logOutcome(ctx context.Context, r Result, err error) {
	level := slog.LevelInfo
	if err != nil || r.Type == TypeUnusable {
		level = slog.LevelWarn
	}
	attrs := []slog.Attr{
		slog.String("check_id", r.CheckID), slog.String("type", string(r.Type)),
		slog.Bool("changed", r.Changed), slog.Duration("duration", r.Duration),
	}
	if r.Fault != "" {
		attrs = append(attrs, slog.String("reason", string(r.Fault)), slog.String("detail", r.Detail))
	}
	c.log(ctx, level, "check", append(attrs, c.errorAttrs(err)...)...)
}

// logSetback writes an error that the check goes on after.
func (c *check) logSetback(ctx context.Context, message string, err error) {
	c.log(ctx, slog.LevelWarn, message, c.errorAttrs(err)...)
}

func (c *check) errorAttrs(err error) []slog.Attr {
	if err == nil {
		return nil
	}
	attrs := []slog.Attr{slog.String("error", c.secrets.hideInError(err).Error())}
	var p *panicError
	if errors.As(err, &p) {
		attrs = append(attrs, slog.String("stack", p.stack))
	}
	return attrs
}
